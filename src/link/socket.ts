import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Environment, LOG_NAME, pathsFor, SOCKET_NAME } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import { withAddress } from './address.ts';
import { NeedsUser, NoServer } from './channel.ts';
import { announce } from './connection.ts';
import { startServer } from './start-server.ts';

const NOBODY_LISTENS = new Set(['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN']);
const START_LIMIT_MS = 30_000;
const REDIAL_MS = 20;
/** A server that holds the store this long without listening may have been ending, not starting. */
const RESTART_AFTER_MS = 1000;

/** A socket to this machine's server, on which the caller has been announced. */
export async function openSocket(env: Environment, start: boolean): Promise<Socket> {
  const { state } = pathsFor(env);
  const socket = (await dial(state)) ?? (start ? await startAndDial(state, env) : undefined);
  if (!socket) throw new NoServer();
  // If the server is already gone, the first request finds that out.
  announce(socket, { env, cwd: process.cwd(), pid: process.pid, umask: process.umask() }).catch(() => {});
  return socket;
}

async function startAndDial(state: string, env: Environment): Promise<Socket> {
  const deadline = performance.now() + START_LIMIT_MS;
  while (performance.now() < deadline) {
    await startServer(state, env);
    for (let waited = 0; waited < RESTART_AFTER_MS; waited += REDIAL_MS) {
      const socket = await dial(state);
      if (socket) return socket;
      await sleep(REDIAL_MS);
    }
  }
  throw new NeedsUser(`A server holds ${state} but does not listen. Its log is ${join(state, LOG_NAME)}.`);
}

/** A socket to the server of this store, or nothing if nobody listens. */
export async function dial(state: string): Promise<Socket | undefined> {
  try {
    const socket = withAddress(state, SOCKET_NAME, (address) => connect(address));
    await once(socket, 'connect');
    return socket;
  } catch (error) {
    if (NOBODY_LISTENS.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new NeedsUser(`Can't reach the server in ${state}: ${errorText(error)}`);
  }
}
