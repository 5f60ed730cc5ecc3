// The server's socket: accepting clients, running each command once, and shutting down.
import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { PRIVATE_FILE } from '../../store/files.ts';
import { LOG_NAME, SOCKET_NAME } from '../../system/paths.ts';
import { isAlive } from '../../system/processes.ts';
import { DraftStore } from '../drafts.ts';
import type { Sessions } from '../sessions/registry.ts';
import { ClientConnection, type ServerContext } from './connection.ts';

/** How many results are cached for commands that are sent again. */
const MAX_CACHED_COMMANDS = 1000;
/** Time for the last responses to reach their clients. */
const EXIT_DELAY_MS = 20;

/** Listens in the current folder, which is the store's, and serves the sessions to whoever connects. */
export class Server implements ServerContext {
  readonly drafts: DraftStore;
  readonly logFile: string = resolve(LOG_NAME);
  private readonly listener = createServer((socket) => this.accept(socket));
  private readonly connections = new Set<ClientConnection>();
  private readonly commands = new Map<string, Promise<unknown>>();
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

  runOnce(commandId: string, run: () => Promise<unknown>): Promise<unknown> {
    const result = this.commands.getOrInsertComputed(commandId, run);
    const [oldest] = this.commands.keys();
    if (oldest !== undefined && this.commands.size > MAX_CACHED_COMMANDS) this.commands.delete(oldest);
    return result;
  }

  readonly shutdown = (): Promise<{ notes: string[] }> => {
    this.ending ??= this.end();
    return this.ending;
  };

  private accept(socket: Socket): void {
    const connection = new ClientConnection(socket, this);
    this.connections.add(connection);
    socket.once('close', () => this.connections.delete(connection));
  }

  private async end(): Promise<{ notes: string[] }> {
    this.listener.close();
    // Said first, so that a client that waits does not take a session's stopping for its finishing.
    for (const { feed } of this.connections) feed.flush(true);
    const notes = await this.sessions.stopAll();
    for (const { feed } of this.connections) feed.flush(true);
    setTimeout(() => process.exit(0), EXIT_DELAY_MS);
    return { notes };
  }
}
