import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bash, createWorld } from '../support/index.ts';

async function waitingSessions(...names) {
  const world = await createWorld();
  for (const name of names) {
    world.model.on(`Build ${name}`, [{ tools: [bash(`touch ${name}.txt`)] }, `Built ${name}.`]);
    await world.cli('new', '--name', name, '--permission-mode', 'default');
    await world.cli('send', name, `Build ${name}`);
    await world.waitForStatus(name, 'waiting');
  }
  const terminal = world.open(['attach', names[0]], { cols: 100, rows: 30 });
  await terminal.waitFor('Run this command?');
  return { world, terminal };
}

test('a Tab in a message or a shell command answers nothing, and ^B Tab reaches the question', async () => {
  const { world, terminal } = await waitingSessions('main');
  await terminal.answer(...'!echo $((6*7))', 'tab', 'enter');
  await terminal.waitFor(/\b42$/m);
  terminal.type('see @zzz');
  await terminal.waitFor('^B Tab to answer');
  await terminal.answer('tab', ...' and fix it');
  await terminal.waitFor('❯ see @zzz and fix it');
  expect((await world.session('main')).status).toBe('waiting');

  await terminal.press('ctrl+b', 'tab', 'y');
  expect(await terminal.waitFor('Built main.')).toContain('❯ see @zzz and fix it');
  expect(existsSync(join(world.project, '.claude/settings.local.json'))).toBe(false);
});

test('Enter held in the inbox answers one question', async () => {
  const { world, terminal } = await waitingSessions('first', 'second');
  terminal.type('\x02ш');
  await terminal.waitFor(/▸ first +wants/);
  await terminal.answer('enter', 'enter');
  for (let repeat = 0; repeat < 60; repeat++) await sleep(30).then(() => terminal.press('enter'));
  await world.waitForStatus('first', 'idle');
  await terminal.press('escape');
  await terminal.waitFor('Built first.');
  expect((await world.session('second')).status).toBe('waiting');
});
