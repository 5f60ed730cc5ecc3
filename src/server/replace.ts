// Replacing a server, from both sides. The new one asks with `replace`, and gets what is kept in memory alone. The old
// one then passes it the store's lock and exits without touching any process, and the new one adopts those.
import { setTimeout as sleep } from 'node:timers/promises';
import { ConnectionLost, ConnectionTimedOut, NoServer } from '../link/errors.ts';
import { isOutdated } from '../link/handshake.ts';
import { greetSocket } from '../link/local.ts';
import { announce, dial } from '../link/socket.ts';
import { goalOf, isEnding } from '../session/lifecycle.ts';
import { lockHolder } from '../store/lock.ts';
import { log } from '../system/log.ts';
import type { Environment } from '../system/paths.ts';
import { identify, isAlive } from '../system/processes.ts';
import { Refusal } from '../system/refusal.ts';
import type { ReplaceOrder } from './contract.ts';
import type { HostedSession } from './sessions/hosted-session.ts';
import type { Sessions } from './sessions/registry.ts';

/** What one server passes to the next. Every later version reads this, so fields may only be added, as optional. */
export interface ServerMemory {
  /** By id. */
  readonly sessions: Readonly<Record<string, SessionMemory>>;
  /** The SSH agents' sockets, latest first. */
  readonly sshLogins: readonly string[];
  readonly envApprovals: readonly string[];
  readonly notices: readonly string[];
}

export interface SessionMemory {
  readonly env?: Environment;
  /** Its process is being ended, and is not to be adopted. */
  readonly isStopping: boolean;
  /** Set if it is on its way to a process, with the environment of whoever woke it. */
  readonly wake?: { readonly env?: Environment };
}

const POLL_MS = 10;
/** How long a replacement waits for requests, starts and stops that are under way. It outlasts a process's grace. */
const QUIET_TIMEOUT_MS = 4000;

/**
 * The new server's side. Resolves once the old one has exited, to its memory. There is none if no server was to be
 * replaced after all, and the lock then decides who serves.
 */
export async function replaceServer(folder: string, order: ReplaceOrder): Promise<ServerMemory | undefined> {
  try {
    const [socket, successor] = [await dial(folder), identify(process.pid)];
    if (!socket || !successor) throw new NoServer();
    announce(socket, order.caller);
    const { connection, greeting } = await greetSocket(socket);
    const old = identify(greeting.pid);
    // Checked here too, since a client may be newer than the program that is installed by now.
    if (!old || (order.kind === 'upgrade' && !isOutdated(greeting))) return void connection.close();
    const result = await connection.request('replace', { successor });
    const reason = await connection.closed;
    if (reason instanceof ConnectionTimedOut) throw reason;
    if (lockHolder(folder)?.pid === old.pid) throw new Refusal('The running server could not pass on its lock.');
    while (isAlive(old)) await sleep(POLL_MS);
    return JSON.parse(Buffer.from(result.memory, 'base64').toString());
  } catch (error) {
    const isGone = error instanceof NoServer || error instanceof ConnectionLost;
    if (!isGone || error instanceof ConnectionTimedOut) throw error;
    log.info('The server to replace has gone already');
    return undefined;
  }
}

/** The old server's side: waits a little for a moment at which nothing is half done. */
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
