import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { freeName, nameFrom } from '../../session/naming.ts';
import type { SessionInfo } from '../../session/state.ts';
import { makeFolder } from '../../store/files.ts';
import { type GitPlace, git, gitSucceeds, repositoryOf } from '../../system/git.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { oneAtATime } from '../one-at-a-time.ts';

const BRANCH_PREFIX = 'mullion/';

/** git fails when it comes upon a worktree that another git is adding or removing. */
const inRepository = oneAtATime();

/** Moves a session that is being made into a new worktree and branch, from the commit that its folder is at. */
export async function inNewWorktree(info: SessionInfo, stateFolder: string, env: Environment): Promise<SessionInfo> {
  const here = { cwd: info.cwd, env, umask: info.umask };
  const repository = await repositoryOf(info.cwd);
  if (!repository) throw new Refusal(`A worktree needs a git repository, and ${info.cwd} is not in one.`);
  if (!(await gitSucceeds(here, 'rev-parse', '--verify', 'HEAD')))
    throw new Refusal(`A worktree needs a commit to start from, and ${repository.root} has none.`);
  const base = await git(here, 'rev-parse', 'HEAD');
  const parent = join(stateFolder, 'worktrees', info.id);
  makeFolder(parent);
  const root = join(realpathSync(parent), basename(repository.main));
  const branch = await inRepository(info.group, async () => {
    const taken = await git(here, 'for-each-ref', '--format=%(refname:lstrip=3)', `refs/heads/${BRANCH_PREFIX}`);
    const free = BRANCH_PREFIX + freeName((info.named && nameFrom(info.name)) || info.id, taken.split('\n'));
    await git(here, 'worktree', 'add', '--quiet', '-b', free, root, base);
    return free;
  });
  const sameFolder = join(root, relative(repository.root, info.cwd));
  return { ...info, cwd: existsSync(sameFolder) ? sameFolder : root, worktree: { root, branch, base } };
}

/** Removes a worktree and its branch if that loses nothing, and otherwise says what is kept where. */
export async function tidyWorktree({ worktree, group }: SessionInfo, env: Environment): Promise<string | undefined> {
  if (!worktree || !existsSync(worktree.root)) return undefined;
  const { root, branch, base } = worktree;
  const [inside, main] = [
    { cwd: root, env },
    { cwd: group, env },
  ];
  if (await hasOwnFiles(inside)) return `Its worktree has files that are not committed, so it stays in ${root}`;
  const mainHead = await git(main, 'rev-parse', 'HEAD');
  const unmerged = await git(inside, 'rev-list', '--max-count=1', 'HEAD', '--not', base, mainHead);
  if (unmerged) return `Its worktree has commits that are not merged, so it stays in ${root}, on ${branch}`;
  await inRepository(group, async () => {
    await git(main, 'worktree', 'remove', root);
    // With `-d`, git itself keeps a branch that is not merged.
    await gitSucceeds(main, 'branch', '-d', branch);
  });
  return undefined;
}

/** `git worktree remove` deletes without a word both ignored files and those that git was told not to look at. */
async function hasOwnFiles(place: GitPlace): Promise<boolean> {
  if (await git(place, 'status', '--porcelain', '--ignored', '--untracked-files=normal')) return true;
  const tagged = (await git(place, 'ls-files', '-v', '-z')).split('\0');
  return tagged.some((entry) => /^[a-zS] /.test(entry) && existsSync(join(place.cwd, entry.slice(2))));
}

/** For a reopened session whose worktree was tidied away. */
export async function restoreWorktree({ worktree, group, umask }: SessionInfo, env: Environment): Promise<void> {
  if (!worktree || existsSync(worktree.root) || !existsSync(group)) return;
  const main = { cwd: group, env, umask };
  const hasBranch = await gitSucceeds(main, 'rev-parse', '--verify', `refs/heads/${worktree.branch}`);
  const what = hasBranch ? [worktree.root, worktree.branch] : ['-b', worktree.branch, worktree.root];
  await inRepository(group, () => git(main, 'worktree', 'add', '--quiet', '--force', ...what));
}
