import type { SessionEvent } from '../events.ts';
import { EFFORTS, type SessionState } from '../state.ts';
import { messagesOfTurn } from '../turn.ts';

/**
 * `/model`, `/effort` and `/fast` reach Claude Code as messages when a script sends them. It would forget them with its process,
 * so the session keeps what it confirms.
 */
export function typedSettingEvents(reply: string, state: SessionState): SessionEvent[] {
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
