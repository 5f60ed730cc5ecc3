// The store's lock, which lets one server at a time write to it.

import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../system/log.ts';
import { LOCK_NAME, liveHolder } from '../system/machine.ts';
import { identify, type ProcessId } from '../system/processes.ts';
import { makeFolder, PRIVATE_FILE, writing } from './files.ts';

/**
 * Takes the store for this process, unless it has been passed it already. Returns the function that gives it up, or
 * nothing if another live server holds it.
 *
 * The lock is a folder with one file, named after its holder. A rename replaces a folder only if that is empty, and a
 * dead holder's file can be removed without touching a new holder's, so exactly one of any number of racers wins.
 */
export function lockStore(folder: string): (() => void) | undefined {
  const lock = join(folder, LOCK_NAME);
  const holder = ownName();
  const unlock = (): void => rmSync(join(lock, holder), { force: true });
  if (existsSync(join(lock, holder))) return unlock;
  makeFolder(lock);
  for (const name of readdirSync(lock))
    if (!liveHolder(name)) rmSync(join(lock, name), { force: true, recursive: true });

  const claim = writing(() => mkdtempSync(`${lock}.`));
  try {
    writeFileSync(join(claim, holder), '', { mode: PRIVATE_FILE });
    renameSync(claim, lock);
    return unlock;
  } catch (error) {
    rmSync(claim, { recursive: true });
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTEMPTY' || code === 'EEXIST') return undefined;
    throw error;
  }
}

/** Gives this process's lock to another in one step, so that no third can take it in between. */
export function passLock(folder: string, { pid, startTime }: ProcessId): void {
  renameSync(join(folder, LOCK_NAME, ownName()), join(folder, LOCK_NAME, `${pid}-${startTime}`));
}

/** Tells this process if its lock is deleted, alone or with the store, since another server could then take it. */
export function onLockLost(folder: string, listener: () => void): void {
  const lock = join(folder, LOCK_NAME);
  const isHeld = (): boolean => existsSync(join(lock, ownName()));
  try {
    watch(lock, { persistent: false }, () => isHeld() || listener());
  } catch (error) {
    // The system has no watches left, which is no reason not to serve.
    log.warn('The store’s lock is not watched', error);
  }
}

const ownName = (): string => `${process.pid}-${identify(process.pid)?.startTime}`;
