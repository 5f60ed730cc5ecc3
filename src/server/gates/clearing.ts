// What is queued behind `/clear` belongs to the next conversation, so it waits here for that one's process.
import { isClear } from '../../session/claude/commands.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { restoreIfUnmarked } from './environment.ts';

/** For each session, what lets each held message go, oldest first. */
const held = new WeakMap<HostedSession, Map<string, () => void>>();

export function holdBehindClear(session: HostedSession, { id }: Message): Promise<void> | undefined {
  const waiting = held.get(session) ?? new Map();
  if (waiting.size === 0 && !isBehindClear(session.state, id)) return undefined;
  return new Promise((release) => held.set(session, waiting.set(id, release)));
}

/** Call whenever Claude Code may have run out of work. */
export async function settleClear(session: HostedSession): Promise<void> {
  const waiting = held.get(session) ?? new Map<string, () => void>();
  const { turn, queue } = session.state;
  try {
    if (!turn && queue.every(({ id }) => waiting.has(id))) await restoreIfUnmarked(session);
  } finally {
    for (const [id, release] of waiting) {
      if (isBehindClear(session.state, id)) continue;
      waiting.delete(id);
      release();
    }
  }
}

function isBehindClear(state: SessionState, id: string): boolean {
  const place = state.queue.findIndex((message) => message.id === id);
  return place !== -1 && [...messagesOfTurn(state), ...state.queue.slice(0, place)].some(isClear);
}
