import { closeSync, copyFileSync, fsyncSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeFileSync } from 'atomically';
import { Refusal } from '../system/refusal.ts';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

export function makeFolder(path: string): void {
  if (mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER })) syncPath(dirname(path));
}

/** After a crash the file is the old one or the new one, whole. */
export function writeDurably(path: string, content: string): void {
  writeFileSync(path, content, { mode: PRIVATE_FILE, timeout: 0 });
  syncPath(dirname(path));
}

export function syncPath(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Returns where the copy is. */
export function keepDamaged(path: string): string {
  const copy = `${path}.damaged-${Date.now()}`;
  copyFileSync(path, copy);
  return copy;
}

export class NewerStore extends Refusal {}

export function refuseNewer(path: string, found: unknown, known: number): void {
  if (typeof found !== 'number' || found <= known) return;
  throw new NewerStore(
    `${path} is from a newer Mullion (format ${found}; this one reads ${known}). It is untouched. Upgrade Mullion to open it.`,
  );
}
