// Two processes that write one conversation each lose what the other said.
import { runningClaudes } from '../../session/claude/history/running.ts';
import type { Environment } from '../../system/paths.ts';
import { descendsFrom } from '../../system/processes.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';

/** By conversation, the id of a Claude Code outside this server that has it open. */
export async function outsideHolders(env: Environment): Promise<Map<string, number>> {
  const outside = (await runningClaudes(env)).filter(({ pid }) => !descendsFrom(pid, process.pid));
  return new Map(outside.map(({ conversation, pid }) => [conversation, pid]));
}

export async function outsideHolder(session: HostedSession): Promise<number | undefined> {
  const { conversation } = session.info;
  return conversation ? (await outsideHolders(environmentOf(session))).get(conversation) : undefined;
}

export const sessionHolding = (sessions: Sessions, conversation: string): HostedSession | undefined =>
  sessions.list().find(({ info }) => info.conversation === conversation);

/** A sentence that says who has the conversation open, if anyone has. */
export async function whoHolds(
  sessions: Sessions,
  conversation: string,
  env: Environment,
): Promise<string | undefined> {
  const pid = (await outsideHolders(env)).get(conversation);
  const session = sessionHolding(sessions, conversation);
  if (session) return `The session ${session.info.name} has this conversation open.`;
  return pid === undefined ? undefined : heldOutside(pid);
}

export const heldOutside = (pid: number): string => `Another Claude Code (process ${pid}) has this conversation open.`;
