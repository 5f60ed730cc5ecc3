// Opening the local server's socket, after starting a server if there is none.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import pRetry from 'p-retry';
import { encodeFrame } from '../rpc/framing.ts';
import type { Caller } from '../server/contract.ts';
import { logFailure } from '../system/log.ts';
import { lockHolder } from '../system/machine.ts';
import { type Environment, LOG_NAME, pathsFor, SOCKET_NAME } from '../system/paths.ts';
import { errorText } from '../text/format.ts';
import { NeedsUser, NoServer } from './errors.ts';
import { startServer } from './start-server.ts';

const NOT_LISTENING_CODES = new Set(['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN']);
const START_TIMEOUT_MS = 30_000;
const REDIAL_MS = 20;
/** A server that holds the store this long without listening may have been ending, not starting. */
const RESTART_AFTER_MS = 1000;

/** Whether to start a server where none runs. With `to-end`, that one ends the sessions' processes, and adopts none. */
export type Start = boolean | 'to-end';

/** A socket to this machine's server, on which the caller has been announced. */
export async function openSocket(env: Environment, start: Start): Promise<Socket> {
  const { state } = pathsFor(env);
  const socket = (await dial(state)) ?? (start ? await startAndDial(state, env, start) : undefined);
  if (!socket) throw new NoServer();
  announce(socket, callerOf(env));
  return socket;
}

export const callerOf = (env: Environment): Caller => ({
  env,
  cwd: process.cwd(),
  pid: process.pid,
  umask: process.umask(),
});

/** Says on whose behalf a socket was opened. It comes before any request. */
export function announce(socket: Socket, caller: Caller): void {
  socket.write(encodeFrame({ method: 'caller', params: caller }));
}

async function startAndDial(state: string, env: Environment, start: Start): Promise<Socket> {
  const notListening = new NeedsUser(
    `A server holds ${state} but does not listen. Its log is ${join(state, LOG_NAME)}.`,
  );
  const untilListening = <T>(attempt: () => Promise<T>, maxRetryTime: number): Promise<T> =>
    pRetry(attempt, {
      retries: Infinity,
      factor: 1,
      minTimeout: REDIAL_MS,
      maxRetryTime,
      shouldRetry: ({ error }) => error === notListening,
    });
  // A server that holds the lock is starting, unless its socket has been deleted, which a new one has it mend.
  let isStarting = existsSync(join(state, SOCKET_NAME)) && lockHolder(state) !== undefined;
  return untilListening(async () => {
    if (!isStarting) await startServer(state, env, { kind: start === 'to-end' ? 'end' : 'start' });
    isStarting = false;
    const socket = await untilListening(async () => {
      const dialled = await dial(state);
      if (!dialled && lockHolder(state)) throw notListening;
      return dialled;
    }, RESTART_AFTER_MS);
    return socket ?? Promise.reject(notListening);
  }, START_TIMEOUT_MS);
}

/** A socket to the server of this store, or nothing if nobody listens. */
export async function dial(state: string): Promise<Socket | undefined> {
  try {
    const socket = withAddress(state, SOCKET_NAME, (address) => connect(address));
    await once(socket, 'connect');
    return socket.on('error', logFailure('debug', 'The socket to the server failed.'));
  } catch (error) {
    if (NOT_LISTENING_CODES.has((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new NeedsUser(`Can't reach the server in ${state}: ${errorText(error)}`);
  }
}

/** What fits a socket address on both Linux and macOS. Node cuts a longer one short without a word. */
const MAX_ADDRESS_BYTES = 103;

/** Dials or binds a socket however long the path to its folder is, from inside that folder if need be. */
export function withAddress<T>(folder: string, name: string, use: (address: string) => T): T {
  const address = join(folder, name);
  if (Buffer.byteLength(address) <= MAX_ADDRESS_BYTES) return use(address);
  const before = process.cwd();
  process.chdir(folder);
  try {
    return use(name);
  } finally {
    process.chdir(before);
  }
}
