import { mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { identify, isAlive } from '../system/processes.ts';
import { makeFolder, writing } from './files.ts';

const LOCK_NAME = 'server.lock';

/**
 * Takes the store for this process and returns the function that gives it up, or nothing if a live server holds it.
 *
 * The lock is a folder with one file, named after its holder. A rename replaces a folder only if that is empty, and a
 * dead holder's file can be removed without touching a new holder's, so exactly one of any number of racers wins.
 */
export function lockStore(folder: string): (() => void) | undefined {
  const lock = join(folder, LOCK_NAME);
  const holder = `${process.pid}-${identify(process.pid)?.startTime}`;
  makeFolder(lock);
  for (const name of readdirSync(lock))
    if (!holderLives(name)) rmSync(join(lock, name), { force: true, recursive: true });

  const claim = writing(() => mkdtempSync(`${lock}.`));
  try {
    writeFileSync(join(claim, holder), '');
    renameSync(claim, lock);
    return () => rmSync(join(lock, holder), { force: true });
  } catch (error) {
    rmSync(claim, { recursive: true });
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOTEMPTY' || code === 'EEXIST') return undefined;
    throw error;
  }
}

function holderLives(name: string): boolean {
  const [, pid, startTime] = /^(\d+)-(.+)$/.exec(name) ?? [];
  return startTime !== undefined && isAlive({ pid: Number(pid), startTime });
}
