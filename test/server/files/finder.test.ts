import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { FileFinder, PathIndex } from '../../../src/server/files/finder.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { until } from '../../support/until.ts';

const FILES = {
  'src/cart/total.ts': '',
  'src/größe.ts': '',
  'node_modules/total.js': '',
  '.gitignore': 'node_modules',
};

function project(isRepository) {
  const folder = scratchFolder(FILES);
  const env = { PATH: process.env.PATH, HOME: folder };
  const git = (...args) => execFileSync('git', args, { cwd: folder, env });
  if (isRepository) git('init', '-q');
  const finder = new FileFinder();
  return { folder, git, find: (query) => finder.find(folder, query, env) };
}

describe.each([
  ['a repository', true],
  ['a plain folder', false],
])('in %s', (_, isRepository) => {
  test('files and folders are found fuzzily, and dependencies only by their folder', async () => {
    const { find } = project(isRepository);
    expect(await find('total')).toEqual(['src/cart/total.ts']);
    expect(await find('cart')).toEqual(['src/cart/', 'src/cart/total.ts']);
    expect(await find('größe')).toEqual(['src/größe.ts']);
    expect(await find('')).toEqual(['node_modules/', 'src/']);
    expect(await find('node_modules/')).toEqual(['node_modules/total.js']);
    expect(await find('~/sr')).toEqual(['~/src/']);
  });
});

test('a new file is found', async () => {
  const { folder, find } = project(true);
  await find('total');
  writeFileSync(`${folder}/src/fresh.ts`, '');
  expect(await until(async () => (await find('fresh'))[0])).toBe('src/fresh.ts');
});

test("a repository's config can't have a program run", async () => {
  const { folder, git, find } = project(true);
  git('add', '.');
  git('config', 'core.fsmonitor', 'touch ran');
  await find('total');
  expect(existsSync(`${folder}/ran`)).toBe(false);
});

test('a search over many paths finds the best in any slice, and lets other work run', async () => {
  const paths = Array.from({ length: 20_000 }, (_, index) => `packages/p${index}/index.ts`);
  let turns = 0;
  const timer = setInterval(() => turns++);
  const found = await new PathIndex(paths).search('p19999', 5);
  clearInterval(timer);
  expect(found[0]).toBe('packages/p19999/index.ts');
  expect(turns).toBeGreaterThan(1);
});
