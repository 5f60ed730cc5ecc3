// Connecting to this machine's server.
import pRetry from 'p-retry';
import { log } from '../system/log.ts';
import type { Environment } from '../system/paths.ts';
import { ConnectionLost, ConnectionTimedOut } from './errors.ts';
import { describeMismatch, type Greeted, greet, isOutdated, requireProtocol } from './handshake.ts';
import { LOCAL_HOST } from './link.ts';
import { openSocket } from './socket.ts';

/** The heartbeat's timeout. It is long because a server that dies closes its socket, so silence means a busy machine. */
const TIMEOUT_SECONDS = 30;

/** Connects to this machine's server. With `start` it starts one if need be, and replaces an older one that is idle. */
export async function connectLocally(env: Environment, start: boolean): Promise<Greeted> {
  const greeted = await greetLocalServer(env, start);
  const { connection, greeting } = greeted;
  if (!start) return greeted;
  if (!isOutdated(greeting)) return requireProtocol(LOCAL_HOST, greeted);
  if (greeting.working > 0) {
    const notices = [...requireProtocol(LOCAL_HOST, greeted).greeting.notices, describeMismatch(LOCAL_HOST, greeting)];
    return { connection, greeting: { ...greeting, notices } };
  }
  await connection.request('shutdown', {}).catch((error) => {
    // It may hang up before its response is out.
    if (error instanceof ConnectionLost) return;
    log.warn('The outdated server would not shut down.', error);
    connection.close();
  });
  await connection.closed;
  return requireProtocol(LOCAL_HOST, await greetLocalServer(env, start));
}

/** Connects to the server as it is, whatever its version. */
export async function greetLocalServer(
  env: Environment,
  start: boolean,
  timeoutSeconds = TIMEOUT_SECONDS,
): Promise<Greeted> {
  const attempt = async (): Promise<Greeted> => {
    const socket = await openSocket(env, start);
    return greet({
      input: socket,
      output: socket,
      bytesReceived: () => socket.bytesRead,
      timeoutSeconds,
      end: () => socket.destroySoon(),
      destroy: () => socket.destroy(),
    });
  };
  return pRetry(attempt, {
    retries: 1,
    minTimeout: 0,
    // A server that was just ending hangs up without a greeting.
    shouldRetry: ({ error }) => error instanceof ConnectionLost && !(error instanceof ConnectionTimedOut),
  });
}
