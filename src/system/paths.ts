// Where Mullion's store, config and cache are, and Claude Code's profile.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { machineId, storeWithoutId } from './machine.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Paths {
  /** The store, with the server's socket, lock and log. */
  readonly state: string;
  readonly configFile: string;
  /** For what can be made again. */
  readonly cache: string;
}

/** Relative to the state folder: bound and dialled from there, it fits a socket address however long the path is. */
export const SOCKET_NAME = 'server.sock';
export const LOG_NAME = 'server.log';

export function pathsFor(env: Environment): Paths {
  if (env.MULLION_HOME) {
    const home = resolve(env.MULLION_HOME);
    return { state: home, configFile: join(home, 'config.json'), cache: join(home, 'cache') };
  }
  const id = machineId();
  const stores = join(env.XDG_STATE_HOME || join(homeOf(env), '.local', 'state'), 'mullion');
  return {
    get state() {
      return id ? join(stores, id) : storeWithoutId(stores);
    },
    configFile: join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'mullion', 'config.json'),
    cache: join(env.XDG_CACHE_HOME || join(homeOf(env), '.cache'), 'mullion', id ?? 'local'),
  };
}

export const homeOf = (env: Environment): string => env.HOME || homedir();

/** Where Claude Code keeps its settings and conversations. */
export const configFolder = (env: Environment): string => env.CLAUDE_CONFIG_DIR || join(homeOf(env), '.claude');
