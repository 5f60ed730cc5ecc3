// Nothing keeps `claude --resume` from opening a session's conversation, so the session lets go of it.
import { setTimeout as sleep } from 'node:timers/promises';
import { watchClaudes } from '../../session/claude/history/running.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { configFolder } from '../../system/claude-folder.ts';
import type { Environment } from '../../system/paths.ts';
import { coalesce } from '../coalesce.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { catchUp } from './catch-up.ts';
import { countUnreportedCost, savedCostOf } from './cost.ts';
import { heldOutside, outsideHolder, outsideHolders } from './holders.ts';
import { reserve } from './withhold.ts';

const LOOK_AFTER_MS = 20;
const POLL_MS = 250;
const WAY_OUT = 'Leave it there to go on here, or go on in a copy with /duplicate.';
const STILL_WORKING = 'This session is still working: say nothing there until it has finished.';

/** Returns the function that starts watching for other Claude Codes where a session's own keeps its files. */
export function outsiderWatch(sessions: Sessions): (session: HostedSession) => void {
  const watched = new Set<string>();
  const look = coalesce(LOOK_AFTER_MS, (env: Environment) => findOutsiders(sessions, env));
  return (session) => {
    const env = environmentOf(session);
    const folder = configFolder(env);
    if (!watched.has(folder) && watchClaudes(env, () => look(env))) watched.add(folder);
  };
}

export const heldReason = (pid: number): string => `${heldOutside(pid)} ${WAY_OUT}`;

async function findOutsiders(sessions: Sessions, env: Environment): Promise<void> {
  const holders = await outsideHolders(env);
  for (const session of sessions.list()) {
    const pid = holders.get(session.info.conversation ?? '');
    if (pid !== undefined && !session.unavailable) giveWay(sessions, session, pid).catch(console.error);
  }
}

/** The session takes no message meanwhile. Work that it has in hand is left to finish. */
async function giveWay(sessions: Sessions, session: HostedSession, pid: number): Promise<void> {
  const release = reserve(session, heldReason(pid));
  const hadProcess = session.claude !== undefined;
  const warning = hasWorkToLose(session.state) ? STILL_WORKING : 'What is said there is added here afterwards.';
  session.record({ type: 'noticed', tone: 'warning', text: `${heldOutside(pid)} ${warning}` });
  try {
    // The other began with this total, which leaves out all that the session's own process has spent.
    const countedFrom = await savedCostOf(session);
    do {
      if (!hasWorkToLose(session.state)) await session.stop();
      await sleep(POLL_MS, undefined, { ref: false });
    } while (!session.info.closed && (await outsideHolder(session)) !== undefined);
    await countUnreportedCost(session, countedFrom);
    if (!session.claude) await catchUp(sessions, session);
  } finally {
    release('The other Claude Code has left this conversation.');
  }
  if (hadProcess) session.wake().catch(() => {});
}
