// Running git, and finding the repository and branch of a folder.

import { basename, dirname } from 'node:path';
import { execa } from 'execa';
import { log, logFailure } from './log.ts';
import type { Environment } from './paths.ts';
import { Refusal } from './refusal.ts';
import { withUmask } from './subprocess.ts';

const NO_REPOSITORY = /^git rev-parse failed: fatal: not a git repository \(or any /;

export interface Repository {
  /** The top of the checkout that holds the folder. */
  readonly root: string;
  /** The main checkout, which differs from `root` in a worktree. */
  readonly main: string;
}

/** The repository that holds a folder, or nothing if git says that none does. Any other failure of git is thrown. */
export async function findRepository(folder: string): Promise<Repository | undefined> {
  // In English, because only its words tell this failure from the others.
  const context = { cwd: folder, env: { ...process.env, LC_ALL: 'C' } };
  try {
    const paths = await git(context, 'rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir');
    const [root, common, ...more] = paths.split('\n');
    if (!root || !common || more.length > 0) throw new Refusal(`git did not name the repository of ${folder}.`);
    return { root, main: basename(common) === '.git' ? dirname(common) : root };
  } catch (error) {
    if (error instanceof Refusal && NO_REPOSITORY.test(error.message)) return undefined;
    throw error;
  }
}

/** Like `findRepository`, but one that git can't read counts as none. For grouping and labels. */
export const repositoryOf = (folder: string): Promise<Repository | undefined> =>
  findRepository(folder).catch(logFailure('debug', `No repository was read for ${folder}`));

export interface GitContext {
  readonly cwd: string;
  readonly env: Environment;
  /** For the files that git makes, if not the server's own. */
  readonly umask?: number;
}

/** What a git command prints, or a refusal with git's own complaint. */
export async function gitBytes({ cwd, env, umask }: GitContext, ...args: string[]): Promise<Uint8Array> {
  const result = await withUmask(umask, () =>
    execa('git', args, {
      cwd,
      env,
      extendEnv: false,
      stdin: 'ignore',
      encoding: 'buffer',
      stripFinalNewline: false,
      reject: false,
    }),
  );
  if (result.failed)
    throw new Refusal(
      `git ${args[0]} failed: ${new TextDecoder().decode(result.stderr).trim() || result.shortMessage}`,
    );
  return result.stdout;
}

export const git = async (context: GitContext, ...args: string[]): Promise<string> =>
  new TextDecoder().decode(await gitBytes(context, ...args)).replace(/\n$/, '');

export const gitSucceeds = (context: GitContext, ...args: string[]): Promise<boolean> =>
  gitBytes(context, ...args).then(
    () => true,
    (error: unknown) => {
      log.debug('git answered no', error);
      return false;
    },
  );

/** The branch's name. Null on a detached HEAD, and where git can't say. */
export const currentBranch = async (context: GitContext): Promise<string | null> =>
  (await git(context, 'branch', '--show-current').catch(logFailure('debug', 'No branch was read'))) || null;
