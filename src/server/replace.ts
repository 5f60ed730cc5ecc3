// Being replaced. A new server asks with `replace`, and gets what this one keeps in memory alone. This one then passes
// it the store's lock and exits without touching any process, and the new one adopts those.
import { setTimeout as sleep } from 'node:timers/promises';
import { goalOf, isEnding } from '../session/lifecycle.ts';
import { Refusal } from '../system/refusal.ts';
import type { ServerMemory, SessionMemory } from './contract.ts';
import type { HostedSession } from './sessions/hosted-session.ts';
import type { Sessions } from './sessions/registry.ts';

const POLL_MS = 10;
/** How long a replacement waits for requests, starts and stops that are under way. It outlasts a process's grace. */
const QUIET_TIMEOUT_MS = 4000;

/** Waits a little for a moment at which nothing is half done. */
export async function whenQuiet(sessions: Sessions, hasRequests: () => boolean): Promise<void> {
  const isChanging = ({ runtime: { phase }, state }: HostedSession): boolean =>
    isEnding(phase) || (phase.kind === 'starting' && state.questions.length === 0);
  const deadline = performance.now() + QUIET_TIMEOUT_MS;
  while ((hasRequests() || sessions.list().some(isChanging)) && performance.now() < deadline) await sleep(POLL_MS);
}

/** Writes what the journals still lack, and returns the rest as JSON in base64, since a link rewrites control codes. */
export function saveMemory(sessions: Sessions): string {
  for (const { journal } of sessions.list()) if (journal.isBehind) journal.append();
  if (sessions.list().some(({ journal }) => journal.isBehind))
    throw new Refusal('The running server has events that it can’t write to its store. Make room on the disk.');
  const memory: ServerMemory = {
    sessions: Object.fromEntries(sessions.list().map((session) => [session.id, memoryOf(session)])),
    sshLogins: sessions.sshAgent.logins,
    envApprovals: [...sessions.envApprovals.approved],
    notices: sessions.store.notices,
  };
  return Buffer.from(JSON.stringify(memory)).toString('base64');
}

function memoryOf({ runtime, env, state, agent, processFolder }: HostedSession): SessionMemory {
  const { phase } = runtime;
  // A process whose settings have not been checked yet has had no message, and is started again.
  const isUnchecked = phase.kind === 'running' && state.process && !agent.canAdopt(processFolder, state.process);
  const wakes = goalOf(phase).kind === 'starting' || (isUnchecked && !state.turn);
  return { env: env.saved, isStopping: isEnding(phase), wake: wakes ? { env: runtime.wakeEnv } : undefined };
}

/** Takes in all but the sessions' own memories, which `restoreSessions` does. */
export function restoreMemory({ sshAgent, envApprovals, store }: Sessions, memory: ServerMemory): void {
  for (const socket of memory.sshLogins.toReversed()) void sshAgent.noteLogin(socket);
  for (const difference of memory.envApprovals) envApprovals.approved.add(difference);
  store.notices.push(...memory.notices.filter((notice) => !store.notices.includes(notice)));
}
