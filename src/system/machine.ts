// Which store is this machine's. Machines that share a home folder keep separate stores, named by their machine ids.
//
// Without an id, as in most containers, the host name is no key, since it changes. Such a machine takes over a store
// that no other machine has a claim to. It is never moved, because git knows the worktrees in it by their paths.

import { existsSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { log } from './log.ts';
import { bootId, isAlive, type ProcessId } from './processes.ts';

/** What the last server of a store has said about its machine. Stores from 0.1.0 have none. */
interface Claim {
  readonly hasId?: boolean;
  /** The boot and the process namespace of a running server without an id. */
  readonly system?: string;
  readonly heartbeat?: number;
}

/** In a store, the folder with one file that is named after the server's `ProcessId`. */
export const LOCK_NAME = 'server.lock';
const CLAIM_NAME = 'machine.json';
const HEARTBEAT_MS = 2000;
/** Allows for clocks that differ. */
const STALE_MS = 60_000;
const POLL_MS = 100;
/** The start of a machine id, or the host name that Docker makes up. */
const LIKE_AN_ID = /^[0-9a-f]{12}$/;
const MAC = 'mac';

export const machineId = (): string | undefined =>
  process.platform === 'darwin'
    ? MAC
    : tryRead(() => readFileSync('/etc/machine-id', 'utf8').trim().slice(0, 12)) || undefined;

/** The store in `parent` for a machine with no id: the one that it is serving, else its own, else the last used. */
export function storeWithoutId(parent: string, host = hostname()): string {
  const own = join(parent, host);
  const stores = (tryRead(() => readdirSync(parent)) ?? [])
    .map((name) => ({ name, folder: join(parent, name), claim: readClaim(join(parent, name)) }))
    .filter(({ name, claim }) =>
      claim ? !claim.hasId : name !== MAC && (LIKE_AN_ID.test(host) || !LIKE_AN_ID.test(name)),
    );
  const store =
    stores.find(({ claim }) => claim && isFresh(claim) && claim.system === thisSystem()) ??
    stores.find(({ folder, claim }) => folder === own && (claim || hasSessions(folder))) ??
    stores
      .filter(({ folder, claim }) => hasSessions(folder) && (claim || !hasForeignLock(folder)))
      .sort((one, other) => lastUsed(other.folder) - lastUsed(one.folder))
      .find(({ folder }) => !isServedElsewhere(folder));
  return store?.folder ?? own;
}

/**
 * Whether another machine's server has the store. The lock can't tell, since it names a process. After a recent
 * heartbeat, this blocks to see if another comes.
 */
export function isServedElsewhere(folder: string): boolean {
  const claim = readClaim(folder);
  if (!claim || !isFresh(claim) || claim.system === thisSystem()) return false;
  for (let waited = 0; waited < 2 * HEARTBEAT_MS; waited += POLL_MS) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
    if ((readClaim(folder)?.heartbeat ?? claim.heartbeat) !== claim.heartbeat) return true;
  }
  return false;
}

/** Marks the store as this machine's while its server runs. A disk that refuses is no reason not to serve. */
export function claimStore(folder: string, hasId = machineId() !== undefined): void {
  const path = join(folder, CLAIM_NAME);
  // Written over the old text in one call, so that a reader never finds the file empty.
  const write = (claim: Claim, flag = 'r+'): void => {
    try {
      writeFileSync(path, JSON.stringify(claim).padEnd(200), { flag, mode: 0o600 });
    } catch (error) {
      // A heartbeat repeats, and would fill the log.
      log[flag === 'w' ? 'warn' : 'debug']('The claim to the store was not written', error);
    }
  };
  const current = (): Claim => (hasId ? { hasId } : { system: thisSystem(), heartbeat: Date.now() });
  write(current(), readClaim(folder) ? 'r+' : 'w');
  if (hasId) return;
  setInterval(() => write(current()), HEARTBEAT_MS).unref();
  process.once('exit', () => write({}));
}

const readClaim = (folder: string): Claim | undefined =>
  tryRead(() => Object(JSON.parse(readFileSync(join(folder, CLAIM_NAME), 'utf8'))));

const isFresh = ({ heartbeat = 0 }: Claim): boolean => Date.now() - heartbeat < STALE_MS;

const thisSystem = (): string =>
  tryRead(
    () => `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${readlinkSync('/proc/self/ns/pid')}`,
  ) ?? hostname();

const hasSessions = (folder: string): boolean => Boolean(tryRead(() => readdirSync(join(folder, 'journals')).length));

/** Whether the lock is from another boot. A server of 0.1.0 has no heartbeat, and may still run on another machine. */
const hasForeignLock = (folder: string): boolean =>
  (tryRead(() => readdirSync(join(folder, LOCK_NAME))) ?? []).some((name) => !name.endsWith(`_${tryRead(bootId)}`));

const lastUsed = (folder: string): number =>
  Math.max(...['state.json', CLAIM_NAME].map((name) => tryRead(() => statSync(join(folder, name)).mtimeMs) ?? 0));

/** A read whose failure is the plain answer. It must not log, since finding the log's folder comes through here. */
function tryRead<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** The server that has the store. */
export function lockHolder(folder: string): ProcessId | undefined {
  const lock = join(folder, LOCK_NAME);
  return existsSync(lock) ? readdirSync(lock).map(liveHolder).find(Boolean) : undefined;
}

/** The process that a file in the lock is named after, if that is alive. */
export function liveHolder(name: string): ProcessId | undefined {
  const [, pid, startTime = ''] = /^(\d+)-(.+)$/.exec(name) ?? [];
  const holder = { pid: Number(pid), startTime };
  return pid && isAlive(holder) ? holder : undefined;
}
