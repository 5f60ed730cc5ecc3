import { once } from 'node:events';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { PRIVATE_FILE } from '../../store/files.ts';
import { SOCKET_NAME } from '../../system/paths.ts';
import type { Sessions } from '../sessions/registry.ts';
import { type ServerSide, serve } from './connection.ts';
import type { Feed } from './feed.ts';

const REMEMBERED_COMMANDS = 1000;
/** Time for the last answers to reach their clients. */
const FAREWELL_MS = 20;

/** Listens in the current folder, which is the store's, and serves the sessions to whoever connects. */
export class Server implements ServerSide {
  private readonly listener = createServer((socket) => this.accept(socket));
  private readonly feeds = new Set<Feed>();
  private readonly commands = new Map<string, Promise<unknown>>();
  private ending: Promise<{ notes: string[] }> | undefined;

  constructor(readonly sessions: Sessions) {}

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

  once(commandId: string, run: () => Promise<unknown>): Promise<unknown> {
    const result = this.commands.get(commandId) ?? run();
    this.commands.set(commandId, result);
    const [oldest] = this.commands.keys();
    if (oldest !== undefined && this.commands.size > REMEMBERED_COMMANDS) this.commands.delete(oldest);
    return result;
  }

  readonly shutdown = (): Promise<{ notes: string[] }> => {
    this.ending ??= this.end();
    return this.ending;
  };

  private accept(socket: Socket): void {
    const feed = serve(socket, this);
    this.feeds.add(feed);
    socket.once('close', () => this.feeds.delete(feed));
  }

  private async end(): Promise<{ notes: string[] }> {
    this.listener.close();
    // Said first, so that a client that waits does not take a session's stopping for its finishing.
    for (const feed of this.feeds) feed.flush(true);
    const notes = await this.sessions.stopAll();
    for (const feed of this.feeds) feed.flush(true);
    setTimeout(() => process.exit(0), FAREWELL_MS);
    return { notes };
  }
}
