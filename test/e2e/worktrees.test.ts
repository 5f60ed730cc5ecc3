import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reply } from '../support/hosted.ts';
import { bash, createWorld } from '../support/index.ts';

test('a session works in its own worktree, which is sized, reviewed, and kept while it holds work', async () => {
  const edit = 'echo goodbye > a.txt; seq 3 > fresh.txt';
  const world = await createWorld({
    files: { 'a.txt': 'hello\n', '.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash'] } }) },
  });
  world.model.on('Change', [{ tools: [bash(edit)] }, 'Changed.']);
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 30 });
  await terminal.waitFor('❯');
  await terminal.press('ctrl+b', 'W');
  await terminal.waitFor('A name for the session');
  await terminal.submit('fix');
  await terminal.waitFor('mullion/fix');
  expect(await reply(world, 'fix', 'Change')).toBe('Changed.');
  await terminal.waitFor(/~\/shop.*\n.*1 main.*\n.*2 fix.*\n +mullion\/fix +\+4 −1/);
  expect(existsSync(join(world.project, 'fresh.txt'))).toBe(false);

  await terminal.click('mullion/fix');
  await terminal.waitFor(/a\.txt +\+1 −1.*fresh\.txt +\+3 −0 · new.*- ?hello.*\+ ?goodbye/s);
  await terminal.press('down', 'enter');
  // The list's preview shows the same lines.
  await terminal.waitForGone('The change in mullion/fix');
  await terminal.waitFor(/\+ ?1.*\+ ?2.*\+ ?3/s);
  await terminal.press('escape');
  await terminal.waitFor('The change in mullion/fix');
  await terminal.press('escape');

  const { cwd } = await world.session('fix');
  writeFileSync(join(cwd, 'mine.txt'), 'From an editor\n');
  await terminal.press('ctrl+b', 'v');
  await terminal.waitFor('+5 −1');
  await terminal.waitFor('mine.txt');
  await terminal.press('escape', 'ctrl+b', 'd');
  await terminal.waitForExit();
  const again = world.open([], { cols: 120, rows: 30 });
  await again.waitFor(/▌. 2 fix/);
  await again.press('ctrl+b', 'x', 's');
  await again.waitFor('not committed');
  expect(existsSync(join(cwd, 'fresh.txt'))).toBe(true);

  const names = ['one', 'two', 'three', 'four'];
  const clean = await Promise.all(names.map((name) => world.json('new', '--name', name, '--worktree')));
  expect(clean.map(({ branch }) => branch)).toEqual(names.map((name) => `mullion/${name}`));
  await reply(world, 'one', 'Hello');
  for (const { stdout } of await Promise.all(names.map((name) => world.cli('close', name)))) expect(stdout).toBe('');
  expect(clean.filter((session) => existsSync(session.cwd))).toEqual([]);
  expect((await world.run('git', ['branch', '--list', 'mullion/*'])).stdout).toBe('+ mullion/fix');
});
