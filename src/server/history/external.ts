// External Claude Codes. Nothing keeps `claude --resume` from opening a session's conversation, so the session is
// locked for as long as one has it.
import { setTimeout as sleep } from 'node:timers/promises';
import { hasWorkToLose } from '../../session/summary.ts';
import { logFailure } from '../../system/log.ts';
import { configFolder, type Environment } from '../../system/paths.ts';
import { descendsFrom } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { coalesce } from '../coalesce.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { catchUp, countUnreportedCost, savedCostOf } from './import.ts';
import { lockSession } from './lock.ts';

const LOOK_AFTER_MS = 20;
const POLL_MS = 250;
const WAY_OUT = 'Leave it there to go on here, or go on in a copy with /duplicate.';
const STILL_WORKING = 'This session is still working: say nothing there until it has finished.';

export class ExternalWatcher {
  private readonly profiles = new Set<string>();

  constructor(private readonly sessions: Sessions) {}

  /** Watches the session's profile from now on. */
  watch(session: HostedSession): void {
    const env = session.env.current;
    const profile = configFolder(env);
    if (this.profiles.has(profile)) return;
    const look = coalesce('Looking for external Claude Codes', LOOK_AFTER_MS, () =>
      lockHeldSessions(this.sessions, env),
    );
    if (this.sessions.agent.conversations.watchOpen(env, look)) this.profiles.add(profile);
  }
}

export async function refuseIfExternal(sessions: Sessions, session: HostedSession): Promise<void> {
  const pid = await externalHolder(sessions, session);
  if (pid !== undefined) throw new Refusal(heldReason(pid));
}

const heldReason = (pid: number): string => `${heldExternally(pid)} ${WAY_OUT}`;

async function lockHeldSessions(sessions: Sessions, env: Environment): Promise<void> {
  const holders = await externalHolders(sessions, env);
  for (const session of sessions.list()) {
    const pid = holders.get(session.info.conversation ?? '');
    if (pid !== undefined && session.runtime.refusal === undefined)
      lockForExternal(sessions, session, pid).catch(logFailure('error', 'An external Claude Code was not followed'));
  }
}

/** The session takes no message meanwhile. Work that it has in hand is left to finish. */
async function lockForExternal(sessions: Sessions, session: HostedSession, pid: number): Promise<void> {
  const unlock = lockSession(session, { by: 'external', reason: heldReason(pid) });
  const hadProcess = session.process !== undefined;
  const warning = hasWorkToLose(session.state) ? STILL_WORKING : 'What is said there is added here afterwards.';
  session.record({ type: 'noticed', tone: 'warning', text: `${heldExternally(pid)} ${warning}` });
  try {
    // The other began with this total, which leaves out all that the session's own process has spent.
    const countedFrom = await savedCostOf(session);
    do {
      if (!hasWorkToLose(session.state)) await session.runtime.stop();
      await sleep(POLL_MS, undefined, { ref: false });
    } while (!session.info.closed && (await externalHolder(sessions, session)) !== undefined);
    await countUnreportedCost(session, countedFrom);
    if (!session.process) await catchUp(sessions, session);
  } finally {
    unlock('The other Claude Code has left this conversation.');
  }
  if (hadProcess) session.wakeSoon();
}

/** By conversation, the id of a Claude Code outside this server that has it open. */
export async function externalHolders(sessions: Sessions, env: Environment): Promise<Map<string, number>> {
  const open = await sessions.agent.conversations.listOpen(env);
  // An adopted process is no child of this server.
  const own = [process.pid, ...sessions.list().flatMap(({ state }) => state.process?.pid ?? [])];
  const outside = open.filter(({ pid }) => !own.some((each) => pid === each || descendsFrom(pid, each)));
  return new Map(outside.map(({ conversation, pid }) => [conversation, pid]));
}

export async function externalHolder(sessions: Sessions, session: HostedSession): Promise<number | undefined> {
  const { conversation } = session.info;
  return conversation ? (await externalHolders(sessions, session.env.current)).get(conversation) : undefined;
}

export const sessionHolding = (sessions: Sessions, conversation: string): HostedSession | undefined =>
  sessions.list().find(({ info }) => info.conversation === conversation);

/** A sentence that says who has the conversation open, if anyone has. */
export async function whoHolds(
  sessions: Sessions,
  conversation: string,
  env: Environment,
): Promise<string | undefined> {
  const pid = (await externalHolders(sessions, env)).get(conversation);
  const session = sessionHolding(sessions, conversation);
  if (session) return `The session ${session.info.name} has this conversation open.`;
  return pid === undefined ? undefined : heldExternally(pid);
}

export const heldExternally = (pid: number): string =>
  `Another Claude Code (process ${pid}) has this conversation open.`;
