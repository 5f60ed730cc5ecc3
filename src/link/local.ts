import type { Environment } from '../system/paths.ts';
import { ConnectionLost, ConnectionTimedOut } from './channel.ts';
import { describeMismatch, type Greeted, greet, isOutdated, requireProtocol } from './handshake.ts';
import { LOCAL_HOST } from './link.ts';
import { openSocket } from './socket.ts';

/** A server that dies closes its socket, so silence here is most likely a busy machine. */
const PATIENCE_SECONDS = 30;

/** Reaches this machine's server. With `start` it starts one if need be, and replaces an older one that is idle. */
export async function connectLocally(env: Environment, start: boolean): Promise<Greeted> {
  const greeted = await reach(env, start);
  const { connection, greeting } = greeted;
  if (!start) return greeted;
  if (!isOutdated(greeting)) return requireProtocol(LOCAL_HOST, greeted);
  if (greeting.working > 0) {
    const notices = [...requireProtocol(LOCAL_HOST, greeted).greeting.notices, describeMismatch(LOCAL_HOST, greeting)];
    return { connection, greeting: { ...greeting, notices } };
  }
  await connection.request('shutdown', {}).catch((error) => {
    if (!(error instanceof ConnectionLost)) connection.close();
  });
  await connection.closed;
  return requireProtocol(LOCAL_HOST, await reach(env, start));
}

/** Takes the server as it is, whatever its version. */
export async function reach(env: Environment, start: boolean, patienceSeconds = PATIENCE_SECONDS): Promise<Greeted> {
  const attempt = async (): Promise<Greeted> => {
    const socket = await openSocket(env, start);
    return greet({
      input: socket,
      output: socket,
      bytesHeard: () => socket.bytesRead,
      patienceSeconds,
      end: () => socket.destroySoon(),
      destroy: () => socket.destroy(),
    });
  };
  // A server that was just ending hangs up without a greeting.
  return attempt().catch((error) =>
    error instanceof ConnectionLost && !(error instanceof ConnectionTimedOut) ? attempt() : Promise.reject(error),
  );
}
