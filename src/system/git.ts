import { basename, dirname } from 'node:path';
import { execa } from 'execa';
import type { Environment } from './paths.ts';
import { Refusal } from './refusal.ts';
import { withUmask } from './umask.ts';

export interface Repository {
  /** The top of the checkout that holds the folder. */
  readonly root: string;
  /** The main checkout, which differs from `root` in a worktree. */
  readonly main: string;
}

export async function repositoryOf(folder: string): Promise<Repository | undefined> {
  const args = ['rev-parse', '--path-format=absolute', '--show-toplevel', '--git-common-dir'];
  const { failed, stdout } = await execa('git', args, { cwd: folder, reject: false, lines: true });
  const [root, common] = failed ? [] : stdout;
  if (!root || !common) return undefined;
  return { root, main: basename(common) === '.git' ? dirname(common) : root };
}

export interface GitPlace {
  readonly cwd: string;
  readonly env: Environment;
  /** For the files that git makes, if not the server's own. */
  readonly umask?: number;
}

/** What a git command prints, or a refusal with git's own complaint. */
export async function gitBytes({ cwd, env, umask }: GitPlace, ...args: string[]): Promise<Uint8Array> {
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

export const git = async (place: GitPlace, ...args: string[]): Promise<string> =>
  new TextDecoder().decode(await gitBytes(place, ...args)).replace(/\n$/, '');

export const gitSucceeds = (place: GitPlace, ...args: string[]): Promise<boolean> =>
  gitBytes(place, ...args).then(
    () => true,
    () => false,
  );
