import { basename, dirname } from 'node:path';
import { execa } from 'execa';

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
