import { existsSync, readFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';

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
  return {
    state: join(env.XDG_STATE_HOME || join(homeOf(env), '.local', 'state'), 'mullion', machineName()),
    configFile: join(env.XDG_CONFIG_HOME || join(homeOf(env), '.config'), 'mullion', 'config.json'),
    cache: join(env.XDG_CACHE_HOME || join(homeOf(env), '.cache'), 'mullion', machineName()),
  };
}

export const homeOf = (env: Environment): string => env.HOME || homedir();

const MACHINE_ID = '/etc/machine-id';

/** Machines that share a home folder keep separate state. A Mac's host name changes with its network, so it is no key. */
function machineName(): string {
  if (process.platform === 'darwin') return 'mac';
  return (existsSync(MACHINE_ID) && readFileSync(MACHINE_ID, 'utf8').trim().slice(0, 12)) || hostname();
}
