// Translates the `result` message that ends a turn: the reply, the cost, and settings that a command changed.
import type { SessionEvent } from '../../events.ts';
import { joinTexts, type TextItem } from '../../items.ts';
import type { Reply } from '../../message.ts';
import { EFFORTS, type Meters, type SessionState } from '../../state.ts';
import { messagesOfTurn } from '../../turn.ts';
import type { MessageOf } from './messages.ts';
import { blockedPromptNotice } from './notices.ts';

type Result = MessageOf<'result'>;

const SIGN_IN = 'Type /login here, or run `claude /login`, then send your message again.';

export const translateResult = (result: Result, state: SessionState): SessionEvent[] => [
  { type: 'metered', patch: metersAfter(result, state.meters) },
  ...typedSettingEvents(result.result ?? '', state),
  { type: 'turn-ended', reply: replyOf(result, state) },
];

function replyOf(result: Result, state: SessionState): Reply {
  if (result.terminal_reason?.startsWith('aborted')) return { outcome: 'stopped', text: lastText(state) };
  // Words that Claude said in this turn are a reply, whatever they look like.
  const blocked = !lastText(state) && blockedPromptNotice(result.result ?? '');
  if (blocked) return { outcome: 'failed', text: blocked };
  if (!result.is_error) return { outcome: 'finished', text: fullReplyText(result.result ?? '', lastText(state)) };
  // With both, the result is only Claude's last words, as when auto mode could not check a call.
  const reason = result.errors?.join('\n') || result.result || 'Claude Code reported an error.';
  if (result.api_error === 'no_credential') return { outcome: 'failed', text: `Not logged in. ${SIGN_IN}` };
  return { outcome: 'failed', text: result.api_error_status === 401 ? `${reason}\n${SIGN_IN}` : reason };
}

/** The reply's whole text, of which a result holds only the last block. */
const fullReplyText = (result: string, words: string): string =>
  words.trimEnd().endsWith(result.trim()) && words.trim() !== result.trim() ? words : result;

/** The last thing said in this turn, and never something from an earlier one, with all the blocks that it came in. */
function lastText({ items, turn }: SessionState): string {
  const since = items.slice(items.findLastIndex(({ kind }) => kind === 'message') + 1);
  let blocks: TextItem[] = [];
  let previous: TextItem | undefined;
  for (const item of since) {
    if (item.kind === 'tool') previous = undefined;
    if (item.kind !== 'text' || !turn || item.at < turn.startedAt) continue;
    const continues = previous?.cutBy || (item.response && item.response === previous?.response);
    blocks = continues ? [...blocks, item] : [item];
    previous = item;
  }
  return joinTexts(blocks);
}

function metersAfter(result: Result, meters: Meters): Partial<Meters> {
  // A process that could not start reports nought.
  const reportedCost = result.total_cost_usd || meters.reportedCost;
  const contextWindow = result.modelUsage?.[meters.model ?? '']?.contextWindow ?? meters.contextWindow;
  return { cost: meters.cost + costOf(result, meters.reportedCost), reportedCost, contextWindow };
}

/**
 * What one turn cost. Claude Code's total starts again after `/clear` and in some resumes, so the session adds up what
 * each turn cost.
 */
function costOf({ model_usage_since_last_result: latest, total_cost_usd: total }: Result, before = 0): number {
  if (latest) return Object.values(latest).reduce((sum, { costUSD = 0 }) => sum + costUSD, 0);
  if (!total) return 0;
  return total >= before ? total - before : total;
}

/**
 * Records a setting that a command changed. `/model`, `/effort` and `/fast` reach Claude Code as messages when a script
 * sends them. It would forget them with its process, so the session keeps what it confirms.
 */
function typedSettingEvents(reply: string, state: SessionState): SessionEvent[] {
  const [, fast] = /\bFast mode (ON|OFF)\b/.exec(reply) ?? [];
  if (!fast && !/^Set (model|effort level) to /.test(reply)) return [];
  const message = messagesOfTurn(state).at(-1);
  const text = message && !message.literal ? message.text : '';
  if (fast && /^\/fast\b/.test(text)) return [{ type: 'configured', patch: { fastMode: fast === 'ON' } }];
  const [, command, value = ''] = /^\/(model|effort)\s+(\S+)\s*$/.exec(text) ?? [];
  if (command === 'effort')
    return [{ type: 'configured', patch: { effort: EFFORTS.find((effort) => effort === value) ?? null } }];
  if (command !== 'model') return [];
  return [
    { type: 'configured', patch: { model: value === 'default' ? null : value } },
    { type: 'metered', patch: { model: value, contextWindow: 0 } },
  ];
}
