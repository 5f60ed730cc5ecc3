import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Environment, homeOf } from '../../system/paths.ts';

/** Completes a path as a shell does: the names in its folder that start like its last part. */
export async function namesBeside(cwd: string, query: string, env: Environment): Promise<string[]> {
  const folder = query.slice(0, query.lastIndexOf('/') + 1);
  const start = query.slice(folder.length).toLowerCase();
  const names = await namesIn(folder.startsWith('~/') ? join(homeOf(env), folder.slice(1)) : resolve(cwd, folder));
  return names
    .filter((name) => (start === '' ? !name.startsWith('.') : name.toLowerCase().startsWith(start)))
    .map((name) => folder + name);
}

/** A folder's name ends in a slash. One that is missing or closed to the user holds nothing. */
export async function namesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
}
