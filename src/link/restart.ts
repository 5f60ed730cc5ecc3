// A client that is too old for its server restarts itself as the program that is installed now, in the same process.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../system/log.ts';
import { VERSION } from '../system/version.ts';
import { parseJson } from '../text/json.ts';
import { compareVersions } from './handshake.ts';

const RESTART_VARIABLE = 'MULLION_RESTART';

/** What a client leaves for its later self. Every later version reads this, so fields may only be added. */
export interface Carried {
  /** A UI's windows. */
  readonly layout?: unknown;
  /** The ids of the sessions that a command waits on, with the names that they had. */
  readonly sessions?: readonly { readonly id: string; readonly name: string }[];
  /** The id of the message that a command has sent. */
  readonly message?: string;
  /** When a command's `--timeout` runs out. */
  readonly deadline?: number;
}

const earlier = parseJson(process.env[RESTART_VARIABLE] ?? '') as (Carried & { version: string }) | undefined;
// No session or child may inherit it.
delete process.env[RESTART_VARIABLE];

/** Set if this process has restarted itself. */
export const carried: Carried | undefined = earlier;

/** Whether a restart would run a newer Mullion. After one that did not, as with a stale build, there is no other. */
export function canRestart(): boolean {
  if (earlier?.version === VERSION || !existsSync(process.execPath)) return false;
  try {
    const manifest = join(realpathSync(process.argv[1] ?? ''), '../../package.json');
    return compareVersions(JSON.parse(readFileSync(manifest, 'utf8')).version, VERSION) > 0;
  } catch (error) {
    log.warn('Could not tell which Mullion is installed.', error);
    return false;
  }
}

export function restart(args: readonly string[], carry: Carried): never {
  const { execPath, execArgv, argv } = process;
  const env = { ...process.env, [RESTART_VARIABLE]: JSON.stringify({ ...carry, version: VERSION }) };
  process.execve?.(execPath, [execPath, ...execArgv, argv[1] ?? '', ...args], env);
  throw new Error('This system can’t restart a process.');
}
