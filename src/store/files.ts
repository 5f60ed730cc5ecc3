import { closeSync, copyFileSync, existsSync, fsyncSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function makeFolder(path: string): void {
  writing(() => {
    if (mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER })) syncPath(dirname(path));
  });
}

/** After a crash the file is the old one or the new one, whole. */
export function writeDurably(path: string, content: string): void {
  writing(() => {
    writeFileSync(path, content, { mode: PRIVATE_FILE, timeout: 0 });
    syncPath(dirname(path));
  });
}

/** A full or read-only disk is the user's to put right, and no fault to be logged. */
export function writing<Result>(write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    if (error instanceof Refusal) throw error;
    throw new Refusal(`Mullion can’t write to its store: ${errorText(error)}`);
  }
}

export function syncPath(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Nothing for a file that is not there. */
export const readText = (path: string): string | undefined =>
  existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;

/**
 * Keeps a copy of a damaged file, puts `whole` in its place, and returns where the damaged text now is. On a full disk,
 * which is often what did the damage, the file stays as it is.
 */
export function replaceDamaged(path: string, whole: string): string {
  const copy = `${path}.damaged-${Date.now()}`;
  try {
    const exists = existsSync(path);
    if (exists) copyFileSync(path, copy);
    writeDurably(path, whole);
    return exists ? copy : path;
  } catch {
    rmSync(copy, { force: true });
    return path;
  }
}

export class NewerStore extends Refusal {}

export function refuseNewer(path: string, found: unknown, known: number): void {
  if (typeof found !== 'number' || found <= known) return;
  throw new NewerStore(
    `${path} is from a newer Mullion (format ${found}; this one reads ${known}). It is untouched. Upgrade Mullion to open it.`,
  );
}
