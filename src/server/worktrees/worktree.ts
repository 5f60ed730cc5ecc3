// The worktrees that Mullion makes for sessions: adding, restoring and removing them.
import { existsSync, realpathSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import PQueue from 'p-queue';
import { nameFrom, uniqueName } from '../../session/naming.ts';
import type { SessionInfo } from '../../session/state.ts';
import { workingFolder } from '../../session/state.ts';
import { makeFolder } from '../../store/files.ts';
import { currentBranch, findRepository, type GitContext, git, gitSucceeds } from '../../system/git.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';

const BRANCH_PREFIX = 'mullion/';
const USERS_BRANCHES = [`--exclude=${BRANCH_PREFIX}*`, '--branches'];

/** By repository. git fails when it comes upon a worktree that another git is adding or removing. */
const queues = new Map<string, PQueue>();

const inRepository = <Result>(main: string, job: () => Promise<Result>): Promise<Result> =>
  queues.getOrInsertComputed(main, () => new PQueue({ concurrency: 1 })).add(job);

/** Moves a session that is being made into a new worktree and branch, from the commit that its folder is at. */
export async function inNewWorktree(info: SessionInfo, stateFolder: string, env: Environment): Promise<SessionInfo> {
  const here = { cwd: info.cwd, env, umask: info.umask };
  const repository = await findRepository(info.cwd);
  if (!repository) throw new Refusal(`A worktree needs a git repository, and ${info.cwd} is not in one.`);
  if (!(await gitSucceeds(here, 'rev-parse', '--verify', 'HEAD')))
    throw new Refusal(`A worktree needs a commit to start from, and ${repository.root} has none.`);
  const base = await git(here, 'rev-parse', 'HEAD');
  const worktrees = join(stateFolder, 'worktrees');
  makeFolder(worktrees);
  const root = join(realpathSync.native(worktrees), info.id, basename(repository.main));
  const branch = await inRepository(info.group, async () => {
    const taken = await git(here, 'for-each-ref', '--format=%(refname:lstrip=3)', `refs/heads/${BRANCH_PREFIX}`);
    const free = BRANCH_PREFIX + uniqueName((info.named && nameFrom(info.name)) || info.id, taken.split('\n'));
    // In a step of its own, so that a rollback can only delete a branch that was made here.
    await git(here, 'branch', free, base);
    return free;
  });
  const made = { ...info, worktree: { root, branch, base } };
  try {
    makeFolder(dirname(root));
    await inRepository(info.group, () => git(here, 'worktree', 'add', '--quiet', root, branch));
  } catch (error) {
    await discardWorktree(made, env);
    throw error;
  }
  const sameFolder = join(root, relative(repository.root, info.cwd));
  return { ...made, cwd: existsSync(sameFolder) ? sameFolder : root };
}

/** Rolls back `inNewWorktree` for a session that never ran, with whatever a git hook wrote there. */
export async function discardWorktree({ worktree, group }: SessionInfo, env: Environment): Promise<void> {
  if (!worktree) return;
  const main = { cwd: group, env };
  await inRepository(group, async () => {
    await rm(dirname(worktree.root), { recursive: true, force: true }).catch(
      logFailure('warn', 'A new worktree could not be removed'),
    );
    await gitSucceeds(main, 'worktree', 'remove', '--force', '--force', worktree.root);
    await gitSucceeds(main, 'branch', '-D', worktree.branch);
  });
}

/** Removes a worktree and its branch if that loses nothing, and otherwise says what is kept where. */
export async function removeWorktreeIfClean(
  { worktree, group }: SessionInfo,
  env: Environment,
): Promise<string | undefined> {
  if (!worktree || !existsSync(worktree.root)) return undefined;
  const { root, branch, base } = worktree;
  const [inside, main] = [
    { cwd: root, env },
    { cwd: group, env },
  ];
  if (await hasOwnFiles(inside)) return `Its worktree has files that are not committed, so it stays in ${root}`;
  // A detached main checkout holds its commits only until it moves, so there a commit is merged once a branch has it.
  const mainBranch = await currentBranch(main);
  const merged = [base, ...(mainBranch && mainBranch !== branch ? [`refs/heads/${mainBranch}`] : USERS_BRANCHES)];
  if (await hasCommitsBeyond(inside, 'HEAD', merged))
    return `Its worktree has commits that are not merged, so it stays in ${root}, on ${(await currentBranch(inside)) ?? 'no branch'}`;
  return inRepository(group, async () => {
    await git(main, 'worktree', 'remove', root);
    await rmdir(dirname(root)).catch(logFailure('debug', 'A worktree’s parent folder stays'));
    const ref = `refs/heads/${branch}`;
    if (!(await gitSucceeds(main, 'rev-parse', '--verify', ref))) return undefined;
    // The commit that it began from may itself be on no other branch.
    if (
      (await hasCommitsBeyond(main, ref, merged)) ||
      (await hasCommitsBeyond(main, ref, [`--exclude=${branch}`, '--branches']))
    )
      return `Its branch ${branch} has commits that are not merged, so it stays`;
    // Git refuses if it is checked out elsewhere.
    await gitSucceeds(main, 'branch', '-D', branch);
    return undefined;
  });
}

const hasCommitsBeyond = async (context: GitContext, tip: string, others: readonly string[]): Promise<boolean> =>
  (await git(context, 'rev-list', '--max-count=1', tip, '--not', ...others, '--')) !== '';

/** `git worktree remove` deletes without a word both ignored files and those that git was told not to look at. */
async function hasOwnFiles(context: GitContext): Promise<boolean> {
  if (await git(context, 'status', '--porcelain', '--ignored', '--untracked-files=normal')) return true;
  const tagged = (await git(context, 'ls-files', '-v', '-z')).split('\0');
  return tagged.some((entry) => /^[a-zS] /.test(entry) && existsSync(join(context.cwd, entry.slice(2))));
}

/** For a reopened session whose worktree was tidied away. */
export async function restoreWorktree({ worktree, group, umask }: SessionInfo, env: Environment): Promise<void> {
  if (!worktree || existsSync(worktree.root) || !existsSync(group)) return;
  const main = { cwd: group, env, umask };
  const hasBranch = await gitSucceeds(main, 'rev-parse', '--verify', `refs/heads/${worktree.branch}`);
  const what = hasBranch ? [worktree.root, worktree.branch] : ['-b', worktree.branch, worktree.root];
  await inRepository(group, () => git(main, 'worktree', 'add', '--quiet', '--force', ...what));
}

/** Removes a closed session's worktree, unless it holds work or one of the `open` sessions. Returns what to tell the user. */
export async function closeWorktree(
  info: SessionInfo,
  open: readonly SessionInfo[],
  env: Environment,
): Promise<string | undefined> {
  const root = info.worktree?.root;
  const isInside = (folder: string): boolean => `${folder}/`.startsWith(`${root}/`);
  if (!root || open.some((other) => isInside(other.cwd) || isInside(workingFolder(other)))) return undefined;
  return removeWorktreeIfClean(info, env).catch(
    (error: unknown) => `Its worktree stays in ${root}: ${errorText(error)}`,
  );
}
