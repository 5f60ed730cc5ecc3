// Connecting to this machine's server.
import type { Socket } from 'node:net';
import pRetry from 'p-retry';
import { type Greeting, PROTOCOL, type ReplaceOrder, SESSION_VARIABLE } from '../server/contract.ts';
import type { Summary } from '../session/summary.ts';
import { log, logFailure } from '../system/log.ts';
import { type Environment, pathsFor } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import { ConnectionLost, ConnectionTimedOut, NeedsUser, NoServer } from './errors.ts';
import { describeHold, describeMismatch, type Greeted, greet, isOutdated, requireProtocol } from './handshake.ts';
import { LOCAL_HOST } from './link.ts';
import { callerOf, openSocket, type Start } from './socket.ts';
import { startServer } from './start-server.ts';

/** The heartbeat's timeout. It is long because a server that dies closes its socket, so silence means a busy machine. */
const TIMEOUT_SECONDS = 30;

/** Connects to this machine's server. With `start` it starts one if need be, and replaces an older one. */
export async function connectLocally(env: Environment, start: boolean): Promise<Greeted> {
  const greeted = await greetLocalServer(env, start);
  if (!start) return greeted;
  if (!isOutdated(greeted.greeting)) return requireProtocol(LOCAL_HOST, greeted);
  try {
    await replace(greeted, env, 'upgrade');
  } catch (error) {
    // An older server that speaks the same protocol is better than none.
    if (!(error instanceof NeedsUser) || greeted.greeting.protocol !== PROTOCOL) throw error;
    const old = await greetLocalServer(env, false).catch(logFailure('warn', 'The older server has gone.'));
    if (!old) throw error;
    const { connection, greeting } = requireProtocol(LOCAL_HOST, old);
    return { connection, greeting: { ...greeting, notices: [...greeting.notices, error.message] } };
  }
  return requireProtocol(LOCAL_HOST, await greetLocalServer(env, start));
}

/** Replaces the server, whether it is older or not, or starts one. Resolves to the greeting of the new one. */
export async function restartServer(env: Environment): Promise<Greeting> {
  const old = await greetLocalServer(env, false).catch((error) => {
    if (!(error instanceof NoServer)) throw error;
  });
  if (old) await replace(old.greeting.protocol > PROTOCOL ? requireProtocol(LOCAL_HOST, old) : old, env, 'restart');
  const { connection, greeting } = await greetLocalServer(env, true);
  connection.close();
  if (greeting.pid === old?.greeting.pid)
    throw new NeedsUser('The new server was killed as it started, so the old one stays.');
  return greeting;
}

/** Closes the connection. Throws `NeedsUser` if the server stays. */
async function replace(greeted: Greeted, env: Environment, kind: ReplaceOrder['kind']): Promise<void> {
  const { connection, greeting } = greeted;
  if (!greeting.isReplaceable) return endIfIdle(greeted);
  connection.close();
  if (env[SESSION_VARIABLE])
    throw new NeedsUser(describeMismatch(LOCAL_HOST, greeting, 'The next command from outside a session replaces it.'));
  await startServer(pathsFor(env).state, env, { kind, caller: callerOf(env) }).catch((error) => {
    throw new NeedsUser(
      `The server of Mullion ${greeting.version} could not be replaced, and its sessions’ work is untouched. ${errorText(error)}\nMend that and run mullion restart-server, or install ${greeting.version} again.`,
    );
  });
}

/** For a server of 0.1.0, whose processes end with it. */
async function endIfIdle({ connection, greeting }: Greeted): Promise<void> {
  if (greeting.working > 0) {
    const sessions = await connection.request('list', {}).catch(logFailure('warn', 'Could not list the sessions.'));
    connection.close();
    throw new NeedsUser(describeMismatch(LOCAL_HOST, greeting, describeHold(greeting, namesAtWork(sessions ?? []))));
  }
  await connection.request('shutdown', {}).catch((error) => {
    // It may hang up before its response is out.
    if (error instanceof ConnectionLost) return;
    log.warn('The outdated server would not shut down.', error);
    connection.close();
  });
  await connection.closed;
}

const namesAtWork = (sessions: readonly Summary[]): string[] =>
  sessions
    .filter(({ status, questions }) => status === 'working' || questions.some(({ kind }) => kind !== 'gate'))
    .map(({ info }) => info.name);

/** Connects to the server as it is, whatever its version. */
export function greetLocalServer(env: Environment, start: Start, timeoutSeconds?: number): Promise<Greeted> {
  return pRetry(async () => greetSocket(await openSocket(env, start), timeoutSeconds), {
    retries: 2,
    minTimeout: 0,
    // A server that was just ending hangs up without a greeting.
    shouldRetry: ({ error }) => error instanceof ConnectionLost && !(error instanceof ConnectionTimedOut),
  });
}

export const greetSocket = (socket: Socket, timeoutSeconds: number = TIMEOUT_SECONDS): Promise<Greeted> =>
  greet({
    input: socket,
    output: socket,
    bytesReceived: () => socket.bytesRead,
    timeoutSeconds,
    end: () => socket.destroySoon(),
    destroy: () => socket.destroy(),
  });
