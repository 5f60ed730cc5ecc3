import { chmodSync, cpSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../src/system/version.ts';
import { createWorld, MULLION, NOBODY } from '../support/index.ts';

const CACHE_NAME = 'client.js.command-cache';

/** A copy of the build with no cache, and a way to check that it runs and prints nothing more. */
async function install() {
  const world = await createWorld();
  const folder = join(world.root, 'install');
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(MULLION, '../..', name), join(folder, name), {
      recursive: true,
      filter: (path) => !path.includes('-cache'),
    });
  const expectToRun = async (options = {}) => {
    const args = [join(folder, 'bin/mullion.js'), '--version'];
    expect((await world.run(process.execPath, args, { cwd: '/', all: true, ...options })).all).toBe(VERSION);
  };
  return { root: world.root, dist: join(folder, 'dist'), expectToRun };
}

/** Root can write anywhere, so it runs as someone else. Anyone else is kept out by the folder's mode. */
async function readOnlyInstall() {
  const { root, dist, expectToRun } = await install();
  const user = process.getuid() === 0 ? NOBODY : {};
  chmodSync(root, 0o777);
  const runWithHome = async (home) => {
    chmodSync(dist, 0o555);
    await expectToRun({ ...user, env: { MULLION_HOME: home } }).finally(() => chmodSync(dist, 0o755));
  };
  return { root, dist, runWithHome };
}

test('an install that the user can’t write to is cached in the user’s own folder, afresh for each build', async () => {
  const { root, dist, runWithHome } = await readOnlyInstall();
  const cache = join(root, 'own/cache', CACHE_NAME);
  const run = () => runWithHome(join(root, 'own')).then(() => statSync(cache).ino);

  const first = await run();
  expect(await run()).toBe(first);
  utimesSync(join(dist, 'client.js'), 1, 1);
  expect(await run()).not.toBe(first);
  expect(statSync(cache).mode & 0o077).toBe(0);
  expect(readdirSync(dist).join()).not.toContain('-cache');
});

test('with nowhere to write a cache, it runs without one', async () => {
  const { dist, runWithHome } = await readOnlyInstall();
  await runWithHome(join(dist, 'home'));
  expect(readdirSync(dist).join()).not.toMatch(/home|-cache/);
});

test.each([
  ['emptied', () => Buffer.alloc(0)],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length >> 1)],
])('a cache that is %s is replaced', async (_, damage) => {
  const { dist, expectToRun } = await install();
  const cache = join(dist, CACHE_NAME);
  await expectToRun();
  writeFileSync(cache, damage(readFileSync(cache)));
  const damaged = statSync(cache).ino;
  await expectToRun();
  expect(statSync(cache).ino).not.toBe(damaged);
  expect(statSync(cache).mode & 0o077).toBe(0);
});
