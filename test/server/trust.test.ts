import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { isTrusted } from '../../src/server/sessions/trust.ts';
import { claudeCode } from '../../src/session/claude/agent.ts';
import { scratchFolder } from '../support/scratch.ts';

afterEach(() => vi.unstubAllEnvs());

/** A trusted folder that holds a plain folder and a repository, after a script has run in it. */
function trustedFolder(script = '') {
  const root = scratchFolder();
  mkdirSync(join(root, 'plain'));
  const env = { PATH: process.env.PATH, HOME: root };
  execFileSync('sh', ['-ec', `git init -q clone; mkdir clone/src; ${script}`], { cwd: root, env });
  const trusted = [root];
  const trusts = (path) => isTrusted({ store: { state: { trusted } }, agent: claudeCode }, join(root, path), env);
  return { root, trusted, trusts };
}

test('trust covers the folders below, as far as a repository’s top', async () => {
  const { root, trusted, trusts } = trustedFolder();
  expect(await Promise.all(['plain', 'clone', 'clone/src'].map(trusts))).toEqual([true, false, false]);
  trusted.push(join(root, 'clone'));
  expect(await trusts('clone/src')).toBe(true);
});

test.each([
  ['has a broken config', 'echo "[" > clone/.git/config'],
  ['has a damaged HEAD', 'echo x > clone/.git/HEAD'],
  ['names the trusted folder as its top', 'git -C clone config core.worktree "$PWD"'],
  ['has a .git file that leads nowhere', 'rm -rf clone/.git; echo "gitdir: gone" > clone/.git'],
  ['is bare', 'rm -rf clone/.git; git init -q --bare clone'],
])('a repository that %s is not trusted for where it is', async (_, script) => {
  const { trusts } = trustedFolder(script);
  expect(await Promise.all(['clone', 'clone/src'].map(trusts))).toEqual([false, false]);
});

test('nor is one that another user owns, until it is trusted itself', async () => {
  const { root, trusted, trusts } = trustedFolder();
  vi.stubEnv('GIT_TEST_ASSUME_DIFFERENT_OWNER', '1');
  expect(await Promise.all(['clone', 'clone/src'].map(trusts))).toEqual([false, false]);
  trusted.push(join(root, 'clone'));
  expect(await trusts('clone')).toBe(true);
});

test('nor is one under another spelling of its path, as a Mac allows', async () => {
  const { root, trusts } = trustedFolder();
  symlinkSync('clone', join(root, 'alias'));
  expect(await Promise.all(['alias', 'alias/src'].map(trusts))).toEqual([false, false]);
});

test('with no git to ask, only the trusted folder itself is trusted', async () => {
  const { root, trusts } = trustedFolder();
  vi.stubEnv('PATH', root);
  expect(await Promise.all(['', 'plain', 'clone'].map(trusts))).toEqual([true, false, false]);
});
