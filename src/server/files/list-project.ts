// Listing a project's files for `@` completion, with git or by walking its folders.
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { log, logFailure } from '../../system/log.ts';
import { type Environment, homeOf } from '../../system/paths.ts';

/** The most paths in a listing. One that is left out is still found by naming its folder. */
const MAX_PATHS = 250_000;
const TIMEOUT_MS = 3000;
const SKIPPED_FOLDER = /^(?:\..*|node_modules|__pycache__)\/$/;
// A repository's own config could name a program for git to run, and the folder may not be trusted yet.
const LIST_FILES = ['-c', 'core.fsmonitor=false', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];

/** The files and folders under a folder, less what git ignores. It never fails: what can't be read is left out. */
export async function listProject(cwd: string, env: Environment): Promise<string[]> {
  const { stdout, failed, shortMessage } = await execa('git', LIST_FILES, {
    cwd,
    env,
    extendEnv: false,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (failed) log.debug(`git did not list all of ${cwd}: ${shortMessage?.split('\n', 1)[0]}`);
  const files = (stdout ?? '').split('\0', MAX_PATHS).slice(0, -1);
  return files.length > 0 ? withFolders(files) : walk(cwd);
}

function withFolders(files: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const file of files) {
    let folder = parentOf(file);
    for (; folder !== '' && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return [...folders, ...files];
}

const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/', path.length - 2) + 1);

/** Lists a folder without git. Breadth first, so that a limit cuts off only the deepest paths. */
async function walk(cwd: string): Promise<string[]> {
  const deadline = Date.now() + TIMEOUT_MS;
  const paths: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (paths.length >= MAX_PATHS || Date.now() > deadline) break;
    for (const name of await namesIn(join(cwd, folder))) {
      paths.push(folder + name);
      if (name.endsWith('/') && !SKIPPED_FOLDER.test(name)) folders.push(folder + name);
    }
  }
  return paths.slice(0, MAX_PATHS);
}

/** Completes a path as a shell does: the names in its folder that start like its last part. */
export async function completeByPrefix(cwd: string, query: string, env: Environment): Promise<string[]> {
  const folder = query.slice(0, query.lastIndexOf('/') + 1);
  const start = query.slice(folder.length).toLowerCase();
  const names = await namesIn(folder.startsWith('~/') ? join(homeOf(env), folder.slice(1)) : resolve(cwd, folder));
  return names
    .filter((name) => (start === '' ? !name.startsWith('.') : name.toLowerCase().startsWith(start)))
    .map((name) => folder + name);
}

/** The names in a folder, with a slash after each folder's. One that can't be read holds nothing. */
async function namesIn(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(logFailure('debug', 'Could not list a folder.'));
  return (entries ?? []).map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
}
