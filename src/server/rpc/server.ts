// The server's socket: accepting clients, running each command once, shutting down and being replaced.
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { setImmediate as callbacksRun, setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { PRIVATE_FILE } from '../../store/files.ts';
import { passLock } from '../../store/lock.ts';
import { log, logFailure } from '../../system/log.ts';
import { LOG_NAME, SOCKET_NAME } from '../../system/paths.ts';
import { isAlive, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { type MethodName, RETRIED_METHODS } from '../contract.ts';
import { DraftStore } from '../drafts.ts';
import { saveMemory, whenQuiet } from '../replace.ts';
import type { Sessions } from '../sessions/registry.ts';
import { ClientConnection, type ServerContext } from './connection.ts';

/** How many results are cached for commands that are sent again. */
const MAX_CACHED_COMMANDS = 1000;
/** Time for the last responses to reach their clients. */
const EXIT_DELAY_MS = 20;
const DRAIN_POLL_MS = 2;

/** Listens in the current folder, which is the store's, and serves the sessions to whoever connects. */
export class Server implements ServerContext {
  readonly drafts: DraftStore;
  readonly logFile: string = resolve(LOG_NAME);
  private readonly listener = createServer((socket) => this.accept(socket));
  private readonly connections = new Set<ClientConnection>();
  private readonly commands = new Map<string, Promise<unknown>>();
  /** The ids of the commands under way that a client would not send again. */
  private readonly unfinished = new Set<string>();
  /** Of two servers that ask at once, the second waits, and so hears only of this one's exit. */
  private readonly replacements = new PQueue({ concurrency: 1 });
  /** Set from when its memory is sent to a successor. Commands wait for it, since they would not be passed on. */
  private leaving: Promise<void> | undefined;
  private ending: Promise<{ notes: string[] }> | undefined;

  constructor(readonly sessions: Sessions) {
    this.drafts = new DraftStore(sessions.store, isAlive);
  }

  async listen(): Promise<void> {
    // This process holds the lock, so a socket that is there is a dead server's.
    rmSync(SOCKET_NAME, { force: true });
    await once(this.listener.listen(SOCKET_NAME), 'listening');
    chmodSync(SOCKET_NAME, PRIVATE_FILE);
  }

  /** Makes the socket again if it has been deleted. Clients that are connected stay so. */
  async restoreSocket(): Promise<void> {
    if (this.ending || existsSync(SOCKET_NAME)) return;
    this.listener.close();
    await this.listen();
  }

  async runOnce(commandId: string, name: MethodName, run: () => Promise<unknown>): Promise<unknown> {
    while (this.leaving) await this.leaving;
    // Its result is not for keeping.
    if (name === 'replace') return run();
    const result = this.commands.getOrInsertComputed(commandId, () => {
      if (!RETRIED_METHODS.has(name)) this.unfinished.add(commandId);
      return run().finally(() => this.unfinished.delete(commandId));
    });
    const [oldest] = this.commands.keys();
    if (oldest !== undefined && this.commands.size > MAX_CACHED_COMMANDS) this.commands.delete(oldest);
    return result;
  }

  readonly shutdown = (): Promise<{ notes: string[] }> => {
    this.ending ??= this.end();
    return this.ending;
  };

  /** Resolves to this server's memory. Once `socket` has taken that, it passes the lock and exits. */
  replace(successor: ProcessId, socket: Socket): Promise<{ memory: string }> {
    const response = Promise.withResolvers<{ memory: string }>();
    const run = async (): Promise<void> => {
      await whenQuiet(this.sessions, () => this.unfinished.size > 0);
      if (this.ending) throw new Refusal('The server is ending.');
      response.resolve({ memory: saveMemory(this.sessions) });
      this.leaving = this.leave(successor, socket).catch(logFailure('error', 'The lock could not be passed on'));
      await this.leaving;
      this.leaving = undefined;
      socket.destroy();
    };
    this.replacements.add(run).catch(response.reject);
    return response.promise;
  }

  /** It returns only if the successor has died, and this server then goes on. */
  private async leave(successor: ProcessId, socket: Socket): Promise<void> {
    await callbacksRun();
    while (socket.writable && socket.writableLength > 0) await sleep(DRAIN_POLL_MS);
    if (!socket.writable || !isAlive(successor)) return log.warn('The server that was to replace this one has gone');
    passLock(this.sessions.store.folder, successor);
    for (const { feed } of this.connections) feed.flush({ replaced: { unfinished: [...this.unfinished] } });
    log.info(`Replaced by process ${successor.pid}`);
    process.exit(0);
  }

  private accept(socket: Socket): void {
    const connection = new ClientConnection(socket, this);
    this.connections.add(connection);
    socket.once('close', () => this.connections.delete(connection));
  }

  private async end(): Promise<{ notes: string[] }> {
    this.listener.close();
    // Said first, so that a client that waits does not take a session's stopping for its finishing.
    for (const { feed } of this.connections) feed.flush({ ending: true });
    const notes = await this.sessions.stopAll();
    for (const { feed } of this.connections) feed.flush({ ending: true });
    setTimeout(() => process.exit(0), EXIT_DELAY_MS);
    return { notes };
  }
}
