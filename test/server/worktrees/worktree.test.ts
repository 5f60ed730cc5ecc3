import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedFiles, checkoutOf, fileDiff } from '../../../src/server/worktrees/changes.ts';
import { inNewWorktree, removeWorktreeIfClean, restoreWorktree } from '../../../src/server/worktrees/worktree.ts';
import { createWorld } from '../../support/index.ts';
import { sessionInfo } from '../../support/session.ts';

const COMMIT = 'git -c user.name=Dev -c user.email=dev@example.com commit -qam Work';

async function worktreeAfter(script) {
  const world = await createWorld({ files: { 'a.txt': 'one\ntwo\n', 'b.txt': 'b\n', '.gitignore': '.env\n' } });
  const made = (patch) => sessionInfo({ cwd: world.project, group: world.project, name: 'Fix it', ...patch });
  const make = (patch) => inNewWorktree(made(patch), world.state, world.env);
  const info = await make();
  const sh = async (text, cwd = info.cwd) => (await world.run('sh', ['-ec', text], { cwd })).stdout;
  await sh(script);
  const changes = async (of = info) => changedFiles(await checkoutOf(of, world.env));
  return { world, info, sh, make, changes };
}

test.each([
  ['an edit', 'echo x >> a.txt', 'not committed'],
  ['a new file', 'echo x > new.txt', 'not committed'],
  ['a new file that git is set to hide', 'git config status.showUntrackedFiles no; echo x > new.txt', 'not committed'],
  ['an ignored file', 'echo x > .env', 'not committed'],
  ['an edit that git is told to skip', 'git update-index --skip-worktree a.txt; echo x >> a.txt', 'not committed'],
  ['an edit assumed unchanged', 'git update-index --assume-unchanged a.txt; echo x >> a.txt', 'not committed'],
  ['a commit', `echo x >> a.txt; ${COMMIT}`, 'not merged'],
  ['a commit on no branch', `git checkout -q --detach; echo x >> a.txt; ${COMMIT}`, 'not merged'],
])('a worktree with %s is kept', async (_, script, reason) => {
  const { world, info } = await worktreeAfter(script);
  expect(await removeWorktreeIfClean(info, world.env)).toContain(reason);
  expect(existsSync(join(info.cwd, 'a.txt'))).toBe(true);
});

test('a branch with a commit is kept, though its worktree has left it', async () => {
  const { world, info, sh } = await worktreeAfter(`echo x >> a.txt; ${COMMIT}; git checkout -q --detach HEAD~`);
  await removeWorktreeIfClean(info, world.env);
  expect(await sh('git log -1 --format=%s mullion/fix-it', world.project)).toBe('Work');
});

test('a merged worktree goes with its branch, and comes back for a reopened session', async () => {
  const { world, info, sh, changes } = await worktreeAfter(`echo three >> a.txt; ${COMMIT}`);
  await sh('git merge -q mullion/fix-it', world.project);
  expect(await changes()).toEqual([]);
  expect(await removeWorktreeIfClean(info, world.env)).toBeUndefined();
  expect([existsSync(info.cwd), await sh('git branch --list "mullion/*"', world.project)]).toEqual([false, '']);

  await restoreWorktree(info, world.env);
  expect(readFileSync(join(info.cwd, 'a.txt'), 'utf8')).toContain('three');
});

test('a branch takes a free name, and a folder with no commit or no repository is refused', async () => {
  const { world, make, sh } = await worktreeAfter('');
  expect((await make({ id: 'second' })).worktree.branch).toBe('mullion/fix-it-2');
  await sh('git init -q bare', world.home);
  await expect(make({ cwd: join(world.home, 'bare') })).rejects.toThrow('needs a commit');
  await expect(make({ cwd: world.home })).rejects.toThrow('needs a git repository');
});

test('the change holds commits, edits, new and deleted files, and leaves the index alone', async () => {
  const { world, info, sh, changes } = await worktreeAfter(`
    echo three >> a.txt; ${COMMIT}; echo four >> a.txt; rm b.txt
    printf 'new\\n' > 'é\tx.txt'; printf '\\0' > image.bin; echo secret > .env; git init -q nested`);
  const status = await sh('git status --porcelain');
  expect(await changes()).toEqual([
    { path: 'a.txt', kind: 'changed', added: 2, removed: 0 },
    { path: 'b.txt', kind: 'deleted', added: 0, removed: 1 },
    { path: 'image.bin', kind: 'new', added: 0, removed: 0 },
    { path: 'é\tx.txt', kind: 'new', added: 1, removed: 0 },
  ]);
  expect(await sh('git status --porcelain')).toBe(status);

  const checkout = await checkoutOf(info, world.env);
  expect(await fileDiff(checkout, 'a.txt')).toMatchObject({ before: 'one\ntwo\n', after: 'one\ntwo\nthree\nfour\n' });
  expect((await fileDiff(checkout, 'image.bin')).text).toContain('binary');
  await expect(fileDiff(checkout, '../elsewhere')).rejects.toThrow('outside the repository');
});

test('before its first commit, all of a repository is new', async () => {
  const { world, sh, changes } = await worktreeAfter('');
  await sh('git init -q fresh; echo x > fresh/x.txt', world.home);
  expect(await changes(sessionInfo({ cwd: join(world.home, 'fresh') }))).toMatchObject([
    { path: 'x.txt', kind: 'new' },
  ]);
});

test('worktrees that are made at once under one name each get a branch', async () => {
  const { make } = await worktreeAfter('true');
  const made = await Promise.all(['sa', 'sb', 'sc'].map((id) => make({ id, name: 'same' })));
  expect(new Set(made.map(({ worktree }) => worktree.branch)).size).toBe(3);
});

test('a branch is kept when the main checkout is detached at it, and its change still shows', async () => {
  const { world, info, sh, changes } = await worktreeAfter(`echo x >> a.txt; ${COMMIT}`);
  await sh('git checkout -q --detach mullion/fix-it', world.project);
  expect(await changes()).toMatchObject([{ path: 'a.txt' }]);
  expect(await removeWorktreeIfClean(info, world.env)).toContain('not merged');

  await sh('git checkout -q --detach HEAD~');
  expect(await removeWorktreeIfClean(info, world.env)).toBe(
    'Its branch mullion/fix-it has commits that are not merged, so it stays',
  );
  expect(await sh('git log -1 --format=%s mullion/fix-it', world.project)).toBe('Work');
});

test('under a detached main checkout, a branch goes only if another has its first commit', async () => {
  const { world, info, sh, make } = await worktreeAfter('');
  await sh(`git checkout -q --detach; echo x >> a.txt; ${COMMIT}`, world.project);
  const second = await make({ id: 'second' });
  expect(await removeWorktreeIfClean(info, world.env)).toBeUndefined();
  expect(await removeWorktreeIfClean(second, world.env)).toContain('Its branch mullion/fix-it-2');
  expect(await sh('git branch --list "mullion/*"', world.project)).toBe('  mullion/fix-it-2');
});

test('a git hook that fails leaves no worktree, folder or branch', async () => {
  const { world, info, sh, make } = await worktreeAfter('');
  const listing = () => sh(`git worktree list; git branch; ls '${world.state}/worktrees'`, world.project);
  const before = await listing();
  const hook = '.git/hooks/post-checkout';
  await sh(`printf '#!/bin/sh\\ntouch junk; echo Broken hook; exit 1' > ${hook}; chmod +x ${hook}`, world.project);
  await expect(make({ id: 'second' })).rejects.toThrow('Broken hook');
  expect([await listing(), existsSync(info.cwd)]).toEqual([before, true]);
});

test('a worktree’s files get the session’s umask', async () => {
  const { make } = await worktreeAfter('');
  const { cwd } = await make({ id: 'second', umask: 0o027 });
  expect(statSync(join(cwd, 'a.txt')).mode & 0o777).toBe(0o640);
});
