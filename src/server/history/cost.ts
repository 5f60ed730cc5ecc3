import { readSavedCost } from '../../session/claude/history/cost.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { fileOf } from './file.ts';

/**
 * Adds what no result has reported: turns taken in another Claude Code, and one that ended with its process.
 * `countedFrom` is the total that the other began with, where that is not the last one that the session knew.
 */
export async function countUnreportedCost(session: HostedSession, countedFrom?: number): Promise<void> {
  const { conversation } = session.info;
  const saved = await savedCostOf(session);
  const { cost, reportedCost } = session.state.meters;
  const hasMovedOn = session.claude || session.info.closed || session.info.conversation !== conversation;
  if (saved === undefined || saved === reportedCost || hasMovedOn) return;
  const unreported = Math.max(0, saved - (countedFrom ?? reportedCost ?? saved));
  session.record({ type: 'metered', patch: { cost: cost + unreported, reportedCost: saved } });
}

export async function savedCostOf(session: HostedSession): Promise<number | undefined> {
  const path = fileOf(session);
  return path ? readSavedCost(path).catch(() => undefined) : undefined;
}
