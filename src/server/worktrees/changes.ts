// A session's change against its base, as git sees it: the files, and each one's diff.
import { existsSync } from 'node:fs';
import { cp, lstat, mkdtemp, readFile, readlink, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Detail } from '../../question/question.ts';
import type { ChangeSize, SessionInfo } from '../../session/state.ts';
import { workingFolder } from '../../session/state.ts';
import { currentBranch, findRepository, type GitContext, git, gitBytes, gitSucceeds } from '../../system/git.ts';
import { logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';

const LARGEST_DIFFED_BYTES = 2 * 1024 * 1024;

export interface ChangedFile extends ChangeSize {
  readonly path: string;
  readonly kind: 'new' | 'changed' | 'deleted';
}

/** A checkout, and the commit that its change is measured from. */
export interface Checkout extends GitContext {
  readonly base: string;
}

export async function checkoutOf(info: SessionInfo, env: Environment): Promise<Checkout> {
  const { worktree, group } = info;
  const cwd = workingFolder(info);
  const root = (await findRepository(cwd))?.root;
  if (!root) throw new Refusal(`${cwd} is not in a git repository, so there is no change to review.`);
  const context = { cwd: root, env };
  const isClaudesWorktree = cwd !== info.cwd;
  if (!worktree && !isClaudesWorktree) return { ...context, base: await headOrNothing(context) };
  // After a rebase or a merge from the main checkout, what came from there is not this session's change.
  const main = { cwd: group, env };
  const mainBranch = await currentBranch(main);
  // Claude Code starts a worktree from the remote's default branch, or else from the main checkout.
  const names = [
    worktree?.base,
    mainBranch && `refs/heads/${mainBranch}`,
    ...(isClaudesWorktree ? ['origin/HEAD', 'HEAD'] : []),
  ];
  const starts = await Promise.all(
    names.map(
      (name) => name && git(main, 'rev-parse', '--verify', name).catch(logFailure('debug', `${name} is no commit`)),
    ),
  );
  return { ...context, base: await git(context, 'merge-base', 'HEAD', ...starts.flatMap((start) => start || [])) };
}

/** Before its first commit, all that a repository holds is new. */
const headOrNothing = async (context: GitContext): Promise<string> =>
  (await git(context, 'rev-parse', '--verify', 'HEAD').catch(logFailure('debug', 'There is no HEAD'))) ??
  git(context, 'hash-object', '-t', 'tree', '--stdin');

/** Committed or not, new files too. Those are counted through a copy of the index, so the real one is untouched. */
export async function changedFiles({ cwd, env, base }: Checkout): Promise<ChangedFile[]> {
  const scratch = await mkdtemp(join(tmpdir(), 'mullion-index-'));
  try {
    const index = join(scratch, 'index');
    const real = await git({ cwd, env }, 'rev-parse', '--path-format=absolute', '--git-path', 'index');
    // Git tells a file that changed in the second when the index was written by the index's own time.
    if (existsSync(real)) await cp(real, index, { preserveTimestamps: true });
    const context = { cwd, env: { ...env, GIT_INDEX_FILE: index } };
    // It fails after adding the rest where one thing can't be added, such as a nested repository with no commit.
    await gitSucceeds(context, 'add', '--intent-to-add', '--ignore-removal', '--ignore-errors', '.');
    const listing = (...options: string[]): Promise<string[]> =>
      git(context, 'diff', '-z', '--no-renames', ...options, base, '--').then((text) =>
        text.split('\0').filter(Boolean),
      );
    const [counts, created, deleted] = await Promise.all([
      listing('--numstat'),
      listing('--name-only', '--diff-filter=A'),
      listing('--name-only', '--diff-filter=D'),
    ]);
    const kinds = new Map<string, ChangedFile['kind']>([
      ...created.map((path) => [path, 'new'] as const),
      ...deleted.map((path) => [path, 'deleted'] as const),
    ]);
    return counts.map((line) => {
      const [added, removed, ...rest] = line.split('\t');
      const path = rest.join('\t');
      return { path, kind: kinds.get(path) ?? 'changed', added: Number(added) || 0, removed: Number(removed) || 0 };
    });
  } finally {
    await rm(scratch, { recursive: true });
  }
}

export async function fileDiff(checkout: Checkout, path: string): Promise<Detail> {
  const file = join(checkout.cwd, path);
  if (!file.startsWith(`${checkout.cwd}/`)) throw new Refusal(`${path} is outside the repository.`);
  const stats = await lstat(file).catch(logFailure('debug', `${file} has gone`));
  const before =
    (await gitBytes(checkout, 'cat-file', 'blob', `${checkout.base}:${path}`).catch(
      logFailure('debug', `${path} is new`),
    )) ?? new Uint8Array();
  if (Math.max(stats?.size ?? 0, before.length) > LARGEST_DIFFED_BYTES)
    return { kind: 'text', text: `${path} is over 2 MB, so its diff is not shown.` };
  const after = stats?.isSymbolicLink()
    ? await readlink(file, 'buffer')
    : stats?.isFile()
      ? await readFile(file)
      : new Uint8Array();
  if (before.includes(0) || after.includes(0)) return { kind: 'text', text: `${path} is a binary file.` };
  const decoder = new TextDecoder();
  return { kind: 'diff', path, before: decoder.decode(before), after: decoder.decode(after) };
}
