import { closeSync, copyFileSync, existsSync, fsyncSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeFileSync } from 'atomically';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { parseJson } from '../text/json.ts';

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

const CHECKSUM = ',"crc":';

/** A JSON object on one line, whose last field is a checksum of the rest. */
export function withChecksum(value: object): string {
  const json = JSON.stringify(value);
  return `${json.slice(0, -1)}${CHECKSUM}${crc32(json)}}\n`;
}

/** What `seal` was given, or nothing if the line has changed since. */
export function parseChecked(line: string): unknown {
  const end = line.lastIndexOf(CHECKSUM);
  const json = `${line.slice(0, end)}}`;
  return line.slice(end) === `${CHECKSUM}${crc32(json)}}` ? parseJson(json) : undefined;
}
