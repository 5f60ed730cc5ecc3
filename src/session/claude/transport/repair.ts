// Repairs an adopted process's output from its conversation. The spool misses a line only if a server died in the instant
// after reading it, or had no disk to write to.
import type { SessionState } from '../../state.ts';
import { isInTurn } from '../../turn.ts';
import { type Entry, parseEntry } from '../conversations/entries.ts';
import { readTail } from '../conversations/parser.ts';
import { conversationFile } from '../files.ts';
import type { Line } from './transport.ts';

const TURN_END = { type: 'result' };

/** Puts what was lost ahead of the backlog, and ends a turn whose end was lost. `until` is when the adoption began. */
export async function repairBacklog(
  state: SessionState,
  backlog: readonly Line[],
  processState: string | undefined,
  until: number,
): Promise<Line[]> {
  const lost = isInTurn(state) ? await lostLines(state, backlog, until) : [];
  const lines = [...lost, ...backlog];
  const lastTurnLine = lines.findLast(
    ({ type, subtype }) => type === 'result' || type === 'assistant' || subtype === 'init',
  );
  const isTurnOpen = lastTurnLine ? lastTurnLine.type !== 'result' : state.turn !== undefined;
  const current = processState ? [{ type: 'system', subtype: 'session_state_changed', state: processState }] : [];
  return [...lines, ...(isTurnOpen && processState === 'idle' ? [TURN_END] : []), ...current];
}

async function lostLines(state: SessionState, backlog: readonly Line[], until: number): Promise<Line[]> {
  const { info, lastEntry } = state;
  const path = info.conversation && conversationFile({ CLAUDE_CONFIG_DIR: info.claudeFolder }, info.conversation);
  if (!path) return [];
  const isCursor = ({ uuid }: Entry): boolean => uuid === lastEntry;
  const { lines: entries } = await readTail(path, parseEntry, (read) => read.some(isCursor));
  // Claude Code saves an entry a little after it reports it, so everything in the file is older than a missing cursor.
  if (lastEntry !== null && !entries.some(isCursor)) return [];
  const later = entries.slice(entries.findIndex(isCursor) + 1);
  const inBacklog = new Set(backlog.map(({ uuid }) => uuid));
  const end = later.findIndex(({ uuid, at }) => inBacklog.has(uuid) || at >= until);
  return later.slice(0, end === -1 ? undefined : end).flatMap((entry) => lineFor(entry, state) ?? []);
}

/** The line that stood for an entry, where the session lacks what that line would have added. */
function lineFor({ uuid, body, isSynthetic }: Entry, { queue, items }: SessionState): Line | undefined {
  if (body.kind === 'prompt' && queue.some(({ id }) => id === body.id)) {
    const started = { type: 'command_lifecycle', state: 'started', command_uuid: body.id };
    return started;
  }
  if (body.kind === 'assistant' && !isSynthetic && !items.some((item) => 'entry' in item && item.entry === uuid))
    return body.message;
  if (body.kind !== 'results' || typeof body.message.message.content === 'string') return undefined;
  const isAnswered = (id: string): boolean =>
    items.some((item) => item.kind === 'tool' && item.id === id && item.result);
  return body.message.message.content.some((block) => block.type === 'tool_result' && isAnswered(block.tool_use_id))
    ? undefined
    : body.message;
}
