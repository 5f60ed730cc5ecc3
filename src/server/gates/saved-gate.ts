// Keeps a gate in `gate.json`, stamped with where its conversation ends, so that it survives a handoff or a restart.
import pRetry from 'p-retry';
import { stillEndsAt } from '../../gate/stamp.ts';
import type { ConversationEnd } from '../../session/conversations.ts';
import { isInTurn } from '../../session/turn.ts';
import { conversationOf } from '../history/conversation.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { changeGate } from './answer.ts';
import { readSavedGate, writeSavedGate } from './engine-files.ts';

/** About three seconds in all. The last attempt stamps the gate with whatever is saved by then. */
const SAVE_RETRY = { retries: 6, minTimeout: 50 };

/** Stamps the gate that a turn has left up, once Claude Code has saved that turn. */
export async function saveGateAfterTurn(session: HostedSession): Promise<void> {
  const { gate, lastEntry, items } = session.state;
  if (!gate.up) return writeSavedGate(session, null);
  // A turn with no reply ends at its message, whose entry has the message's id.
  const last = items.findLast(({ kind }) => kind !== 'notice');
  const entry = last?.kind === 'message' ? last.id : lastEntry;
  const isCurrent = (): boolean => session.state.gate.up === gate.up && !isInTurn(session.state);
  await pRetry((attempt) => {
    if (!isCurrent()) return;
    const end = conversationOf(session)?.readEnd();
    if (entry && !end?.includes(entry) && attempt <= SAVE_RETRY.retries) throw new Error('The turn is not saved yet.');
    stampGate(session, end);
  }, SAVE_RETRY);
}

/**
 * Brings the gate in line with a conversation that another program may have had since. One that has moved on loses
 * its gate, and one that ends where `gate.json` says gets that gate.
 */
export function syncSavedGate(session: HostedSession): void {
  if (isInTurn(session.state)) return;
  const { up } = session.state.gate;
  const saved = readSavedGate(session);
  const end = up || saved ? conversationOf(session)?.readEnd() : undefined;
  if (!end || end.stamp === up?.stamp) return;
  if (end.stamp === saved?.stamp) changeGate(session, { type: 'restored', gate: saved.gate });
  else if (up?.stamp !== undefined && !stillEndsAt(end.said, up.stamp, session.state.recentMessages))
    changeGate(session, { type: 'cleared' });
  stampGate(session, end);
}

function stampGate(session: HostedSession, end: ConversationEnd | undefined): void {
  const { up } = session.state.gate;
  if (!up || !end) return;
  changeGate(session, { type: 'stamped', stamp: end.stamp });
  writeSavedGate(session, { stamp: end.stamp, gate: up.gate });
}
