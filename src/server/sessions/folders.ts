import { realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { homeOf } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Caller } from '../contract.ts';

type Whereabouts = Pick<Caller, 'env' | 'cwd'>;

const MOST_LISTED = 200;

export function resolveFolder(folder: string, caller: Whereabouts): string {
  const path = expand(folder, caller);
  if (!isFolder(path)) throw new Refusal(`There is no folder ${path}.`);
  // Only the native call gives a path its real letter case.
  return realpathSync.native(path);
}

/** The typed folder itself if there is one, and then those whose names go on from it. */
export async function listFolders(typed: string, caller: Whereabouts): Promise<string[]> {
  const start = typed.slice(typed.lastIndexOf('/') + 1);
  const parent = expand(typed.slice(0, typed.length - start.length), caller);
  const names = await readdir(parent).catch(() => []);
  const matches = names.filter(
    (name) => name.toLowerCase().startsWith(start.toLowerCase()) && (start !== '' || !name.startsWith('.')),
  );
  const paths = [expand(typed, caller), ...matches.slice(0, MOST_LISTED).map((name) => join(parent, name))];
  return [...new Set(paths)].filter(isFolder);
}

const expand = (folder: string, { cwd, env }: Whereabouts): string =>
  resolve(
    cwd,
    folder.replace(/^~(?=\/|$)/, () => homeOf(env)),
  );

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
