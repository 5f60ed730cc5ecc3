import { lstatSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '../system/refusal.ts';

/** How long the demo lives on with no terminal in it. */
export const LINGER_MINUTES = 15;

const OTHERS_MAY_USE = 0o077;

/** The one folder that holds this user's demo. Its name is fixed, so that any later command finds it. */
export function demoFolder(): string {
  const uid = process.getuid?.();
  const folder = join(realpathSync(tmpdir()), `mullion-demo-${uid}`);
  const found = lstatSync(folder, { throwIfNoEntry: false });
  if (found && !(found.isDirectory() && found.uid === uid && (found.mode & OTHERS_MAY_USE) === 0)) {
    throw new Refusal(`${folder} is not your own private folder. Remove it, or set TMPDIR to another place.`);
  }
  return folder;
}
