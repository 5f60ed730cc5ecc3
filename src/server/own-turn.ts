import { mustWaitForTurn } from '../session/turn.ts';
import type { Feature } from './feature.ts';

/** Gives each message whose sender waits for the reply a turn of its own, by holding messages back in the queue. */
export function ownTurnFeature(): Feature {
  /** By session id, what releases each held message, oldest first. */
  const holds = new Map<string, Map<string, () => void>>();

  return {
    holdMessage({ id: session, state }, { id }) {
      const held = holds.get(session) ?? new Map<string, () => void>();
      if (!mustWaitForTurn(state, id, (other) => held.has(other))) return undefined;
      return new Promise((release) => holds.set(session, held.set(id, release)));
    },

    onEvent(session) {
      const held = holds.get(session.id);
      if (!held) return;
      for (const [id, release] of held) {
        if (mustWaitForTurn(session.state, id, (other) => held.has(other))) continue;
        held.delete(id);
        release();
      }
      if (held.size === 0) holds.delete(session.id);
    },
  };
}
