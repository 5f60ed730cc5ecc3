// Nothing keeps `claude --resume` from opening a session's conversation, so the session lets go of it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../../session/agent.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { configFolder, type Environment } from '../../system/paths.ts';
import { descendsFrom } from '../../system/processes.ts';
import { coalesce } from '../coalesce.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { catchUp, countUnreportedCost, savedCostOf } from './import.ts';
import { reserve } from './withhold.ts';

const LOOK_AFTER_MS = 20;
const POLL_MS = 250;
const WAY_OUT = 'Leave it there to go on here, or go on in a copy with /duplicate.';
const STILL_WORKING = 'This session is still working: say nothing there until it has finished.';

/** Returns the function that starts watching for other Claude Codes where a session's own keeps its files. */
export function externalWatcher(sessions: Sessions): (session: HostedSession) => void {
  const watched = new Set<string>();
  const look = coalesce(LOOK_AFTER_MS, (env: Environment) => findOutsiders(sessions, env));
  return (session) => {
    const env = environmentOf(session);
    const folder = configFolder(env);
    if (!watched.has(folder) && sessions.agent.conversations.watchOpen(env, () => look(env))) watched.add(folder);
  };
}

export const heldReason = (pid: number): string => `${heldExternally(pid)} ${WAY_OUT}`;

async function findOutsiders(sessions: Sessions, env: Environment): Promise<void> {
  const holders = await externalHolders(sessions.agent, env);
  for (const session of sessions.list()) {
    const pid = holders.get(session.info.conversation ?? '');
    if (pid !== undefined && !session.unavailable) lockForExternal(sessions, session, pid).catch(console.error);
  }
}

/** The session takes no message meanwhile. Work that it has in hand is left to finish. */
async function lockForExternal(sessions: Sessions, session: HostedSession, pid: number): Promise<void> {
  const release = reserve(session, heldReason(pid));
  const hadProcess = session.claude !== undefined;
  const warning = hasWorkToLose(session.state) ? STILL_WORKING : 'What is said there is added here afterwards.';
  session.record({ type: 'noticed', tone: 'warning', text: `${heldExternally(pid)} ${warning}` });
  try {
    // The other began with this total, which leaves out all that the session's own process has spent.
    const countedFrom = await savedCostOf(session);
    do {
      if (!hasWorkToLose(session.state)) await session.stop();
      await sleep(POLL_MS, undefined, { ref: false });
    } while (!session.info.closed && (await externalHolder(session)) !== undefined);
    await countUnreportedCost(session, countedFrom);
    if (!session.claude) await catchUp(sessions, session);
  } finally {
    release('The other Claude Code has left this conversation.');
  }
  if (hadProcess) session.wake().catch(() => {});
}

// Two processes that write one conversation each lose what the other said.

/** By conversation, the id of a Claude Code outside this server that has it open. */
export async function externalHolders(agent: Agent, env: Environment): Promise<Map<string, number>> {
  const outside = (await agent.conversations.listOpen(env)).filter(({ pid }) => !descendsFrom(pid, process.pid));
  return new Map(outside.map(({ conversation, pid }) => [conversation, pid]));
}

export async function externalHolder(session: HostedSession): Promise<number | undefined> {
  const { conversation } = session.info;
  return conversation ? (await externalHolders(session.agent, environmentOf(session))).get(conversation) : undefined;
}

export const sessionHolding = (sessions: Sessions, conversation: string): HostedSession | undefined =>
  sessions.list().find(({ info }) => info.conversation === conversation);

/** A sentence that says who has the conversation open, if anyone has. */
export async function whoHolds(
  sessions: Sessions,
  conversation: string,
  env: Environment,
): Promise<string | undefined> {
  const pid = (await externalHolders(sessions.agent, env)).get(conversation);
  const session = sessionHolding(sessions, conversation);
  if (session) return `The session ${session.info.name} has this conversation open.`;
  return pid === undefined ? undefined : heldExternally(pid);
}

export const heldExternally = (pid: number): string =>
  `Another Claude Code (process ${pid}) has this conversation open.`;
