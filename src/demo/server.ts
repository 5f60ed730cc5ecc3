// The demo's server: it owns the demo's folder, tells each client where the sandbox is, and ends when idle or asked.
import { once } from 'node:events';
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { log, logFailure } from '../system/log.ts';
import { SOCKET_NAME } from '../system/paths.ts';
import type { DemoInfo } from './client.ts';
import { IDLE_MINUTES, removeDemo } from './folder.ts';

const EXIT_EVENTS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'uncaughtException'] as const;

/** Holds the demo's folder, accepts clients, and removes the folder at the end. */
export class DemoServer {
  readonly ready: Promise<DemoInfo>;
  readonly #folder: string;
  readonly #idleTimer = new IdleTimer(() => this.#end());
  readonly #greeted = new Set<Socket>();
  #ending = false;

  /** Fails if another demo holds the folder. It appears with its socket already listening, so it never looks stale. */
  static async claim(folder: string, prepare: () => Promise<DemoInfo>): Promise<DemoServer> {
    const staging = mkdtempSync(`${folder}-`);
    process.chdir(staging);
    const listener = createServer();
    try {
      await once(listener.listen(SOCKET_NAME), 'listening');
      renameSync(staging, folder);
    } catch (error) {
      listener.close();
      rmSync(staging, { recursive: true });
      throw error;
    }
    const server = new DemoServer(folder, prepare);
    listener.on('connection', (client) => server.#accept(client));
    return server;
  }

  private constructor(folder: string, prepare: () => Promise<DemoInfo>) {
    this.#folder = folder;
    for (const event of EXIT_EVENTS)
      process.on(event, (cause: unknown) => {
        log[event === 'uncaughtException' ? 'error' : 'debug']('The demo is ending', cause);
        this.#end();
      });
    this.ready = prepare();
    this.ready.catch(() => this.#end());
  }

  async #accept(client: Socket): Promise<void> {
    client.once('close', this.#idleTimer.addClient());
    client.on('error', (error) => {
      log.debug('A client of the demo was lost', error);
      client.destroy();
    });
    // All that a client ever asks for is the end.
    client.on('data', () => this.#end());
    const info = await this.ready.catch(logFailure('debug', 'The demo failed to start while a client waited'));
    if (this.#ending || client.destroyed) return;
    client.write(`${JSON.stringify(info)}\n`);
    this.#greeted.add(client);
    client.once('close', () => this.#greeted.delete(client));
  }

  async #end(): Promise<void> {
    if (this.#ending) return;
    this.#ending = true;
    // A command of the set-up that was still under way would start another server.
    await Promise.allSettled([this.ready]);
    for (const client of this.#greeted) client.write('ending\n');
    try {
      removeDemo(this.#folder);
    } finally {
      process.exit();
    }
  }
}

const MINUTE_MS = 60_000;
/**
 * How long to wait for the first client. A demo that nobody comes to was given up as it started, and nobody has been
 * told how to end it.
 */
const FIRST_CLIENT_MINUTES = 1;

/** Calls `expire` once the demo has had no client for too long. */
export class IdleTimer {
  readonly #expire: () => void;
  #timer: NodeJS.Timeout;
  #clients = 0;

  constructor(expire: () => void) {
    this.#expire = expire;
    this.#timer = setTimeout(expire, FIRST_CLIENT_MINUTES * MINUTE_MS);
  }

  /** Returns the function to call when this client leaves. */
  addClient(): () => void {
    this.#clients++;
    clearTimeout(this.#timer);
    return () => {
      this.#clients--;
      if (this.#clients === 0) this.#timer = setTimeout(this.#expire, IDLE_MINUTES * MINUTE_MS);
    };
  }
}
