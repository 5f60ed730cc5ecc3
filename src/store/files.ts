// The store's file operations: durable writes, repair, version checks and checksums.

import { closeSync, copyFileSync, existsSync, fsyncSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { crc32 } from 'node:zlib';
import { writeFileSync } from 'atomically';
import { log } from '../system/log.ts';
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

/** Writes atomically and flushes: after a crash the file is the old one or the new one, whole. */
export function writeDurably(path: string, content: string): void {
  writing(() => {
    writeFileSync(path, content, { mode: PRIVATE_FILE, timeout: 0 });
    syncPath(dirname(path));
  });
}

/** Turns a write's failure into a refusal: a full or read-only disk is the user's to put right, and no fault. */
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

/** A file's text, or nothing for a file that is not there. */
export const readText = (path: string): string | undefined =>
  existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;

/**
 * Keeps a copy of a damaged file, puts `repaired` in its place, and returns where the damaged text now is. On a full disk,
 * which is often what did the damage, the file stays as it is.
 */
export function replaceDamaged(path: string, repaired: string): string {
  const copy = `${path}.damaged-${Date.now()}`;
  try {
    const exists = existsSync(path);
    if (exists) copyFileSync(path, copy);
    writeDurably(path, repaired);
    return exists ? copy : path;
  } catch (error) {
    log.warn(`${path} was not repaired`, error);
    rmSync(copy, { force: true });
    return path;
  }
}

/** The refusal to open what a newer Mullion wrote. */
export class NewerStoreError extends Refusal {}

export function refuseNewer(path: string, found: unknown, known: number): void {
  if (typeof found !== 'number' || found <= known) return;
  throw new NewerStoreError(
    `${path} is from a newer Mullion (format ${found}; this one reads ${known}). It is untouched. Upgrade Mullion to open it.`,
  );
}

const CHECKSUM = ',"crc":';

/** A JSON object on one line, whose last field is a checksum of the rest. */
export function withChecksum(value: object): string {
  const json = JSON.stringify(value);
  return `${json.slice(0, -1)}${CHECKSUM}${crc32(json)}}\n`;
}

/** What `withChecksum` was given, or nothing if the line has changed since. */
export function parseChecked(line: string): unknown {
  const end = line.lastIndexOf(CHECKSUM);
  const json = `${line.slice(0, end)}}`;
  return line.slice(end) === `${CHECKSUM}${crc32(json)}}` ? parseJson(json) : undefined;
}
