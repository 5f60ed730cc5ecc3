// A starting server as the client of the one that it replaces. src/server/replace.ts has the other side.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ReplaceOrder, ServerMemory } from '../server/contract.ts';
import { log } from '../system/log.ts';
import { lockHolder } from '../system/machine.ts';
import { identify, isAlive } from '../system/processes.ts';
import { Refusal } from '../system/refusal.ts';
import { ConnectionLost, ConnectionTimedOut, NoServer } from './errors.ts';
import { isOutdated } from './handshake.ts';
import { greetSocket } from './local.ts';
import { announce, dial } from './socket.ts';

const POLL_MS = 5;

/**
 * Resolves once the old one has exited, to its memory. There is none if no server was to be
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
