import { once } from 'node:events';
import { mkdtempSync, renameSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { SOCKET_NAME } from '../system/paths.ts';
import { Lifetime } from './lifetime.ts';
import { sweep } from './sweep.ts';
import type { Welcome } from './visit.ts';

const ENDINGS = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'uncaughtException'] as const;

/** Holds the demo's folder, lets visitors in, and sweeps up at the end. */
export class Keeper {
  readonly ready: Promise<Welcome>;
  readonly #folder: string;
  readonly #lifetime = new Lifetime(() => this.#end());
  readonly #welcomed = new Set<Socket>();
  #ending = false;

  /** Fails if another demo holds the folder. It appears with its socket already listening, so it never looks stale. */
  static async claim(folder: string, prepare: () => Promise<Welcome>): Promise<Keeper> {
    const draft = mkdtempSync(`${folder}-`);
    process.chdir(draft);
    const door = createServer();
    try {
      await once(door.listen(SOCKET_NAME), 'listening');
      renameSync(draft, folder);
    } catch (error) {
      door.close();
      rmSync(draft, { recursive: true });
      throw error;
    }
    const keeper = new Keeper(folder, prepare);
    door.on('connection', (visitor) => keeper.#admit(visitor));
    return keeper;
  }

  private constructor(folder: string, prepare: () => Promise<Welcome>) {
    this.#folder = folder;
    for (const ending of ENDINGS) process.on(ending, () => this.#end());
    this.ready = prepare();
    this.ready.catch(() => this.#end());
  }

  async #admit(visitor: Socket): Promise<void> {
    visitor.once('close', this.#lifetime.visit());
    visitor.on('error', () => visitor.destroy());
    // All that a visitor ever asks for is the end.
    visitor.on('data', () => this.#end());
    const welcome = await this.ready.catch(() => undefined);
    if (this.#ending || visitor.destroyed) return;
    visitor.write(`${JSON.stringify(welcome)}\n`);
    this.#welcomed.add(visitor);
    visitor.once('close', () => this.#welcomed.delete(visitor));
  }

  async #end(): Promise<void> {
    if (this.#ending) return;
    this.#ending = true;
    // A command of the set-up that was still under way would start another server.
    await Promise.allSettled([this.ready]);
    for (const visitor of this.#welcomed) visitor.write('ending\n');
    try {
      sweep(this.#folder);
    } finally {
      process.exit();
    }
  }
}
