import { setTimeout as sleep } from 'node:timers/promises';
import { restsAt } from '../../gate/stamp.ts';
import { type ConversationEnd, readConversationEnd } from '../../session/claude/conversations/conversation-end.ts';
import { isInTurn } from '../../session/turn.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { changeGate } from './answer.ts';
import { readSavedGate, writeSavedGate } from './engine-files.ts';

const WRITE_WAITS_MS = [0, 50, 100, 200, 400, 800, 1600];

/** Stamps the gate that a turn has left up, once Claude Code has written that turn down. */
export async function saveGateAfterTurn(session: HostedSession): Promise<void> {
  const { gate, lastEntry, items } = session.state;
  if (!gate.up) return writeSavedGate(session, null);
  // A turn with no reply ends at its message, whose entry has the message's id.
  const last = items.findLast(({ kind }) => kind !== 'notice');
  const entry = last?.kind === 'message' ? last.id : lastEntry;
  for (const wait of WRITE_WAITS_MS) {
    if (wait > 0) await sleep(wait);
    if (session.state.gate.up !== gate.up || isInTurn(session.state)) return;
    const end = readEnd(session);
    if (!entry || end?.includes(entry) || wait === WRITE_WAITS_MS.at(-1)) return stampGate(session, end);
  }
}

/**
 * Brings the gate in line with a conversation that another program may have had since. One that has moved on loses
 * its gate, and one that ends where `gate.json` says gets that gate.
 */
export function syncSavedGate(session: HostedSession): void {
  if (isInTurn(session.state)) return;
  const { up } = session.state.gate;
  const kept = readSavedGate(session);
  const end = up || kept ? readEnd(session) : undefined;
  if (!end || end.stamp === up?.stamp) return;
  if (end.stamp === kept?.stamp) changeGate(session, { type: 'restored', gate: kept.gate });
  else if (up?.stamp !== undefined && !restsAt(end.said, up.stamp, session.state.recentMessages))
    changeGate(session, { type: 'cleared' });
  stampGate(session, end);
}

function stampGate(session: HostedSession, end: ConversationEnd | undefined): void {
  const { up } = session.state.gate;
  if (!up || !end) return;
  changeGate(session, { type: 'stamped', stamp: end.stamp });
  writeSavedGate(session, { stamp: end.stamp, gate: up.gate });
}

function readEnd(session: HostedSession): ConversationEnd | undefined {
  const { conversation } = session.info;
  return conversation ? readConversationEnd(environmentOf(session), conversation) : undefined;
}
