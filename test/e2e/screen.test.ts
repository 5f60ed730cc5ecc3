import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, createWorld, Hold } from '../support/index.ts';

const WIDE = { cols: 160, rows: 40 };

/** A pane's title has heavy rules while it has the focus. */
const focusOn = (name) => new RegExp(`${name} ━`);
const titleOf = (name) => new RegExp(`${name} [━─]`);

async function worldWith(names, options) {
  const world = await createWorld(options);
  for (const name of names) await world.cli('new', '--name', name, '--permission-mode', 'default');
  return world;
}

test('panes split, focus, swap, resize, zoom and close by tmux’s keys, and the layout outlives the server', async () => {
  const world = await worldWith(['left']);
  const terminal = world.open([], WIDE);
  await terminal.waitFor(focusOn('left'));

  // Typed before the new session exists.
  terminal.type('\x02%Fix the build\r');
  await terminal.waitFor(focusOn('fix-the-build'));
  await terminal.waitFor('Noted.');
  await terminal.waitForGone('◐');
  await terminal.waitFor('left ─ opus');
  await terminal.press('ctrl+b', ',', 'ctrl+u');
  await terminal.submit('right');
  await terminal.waitFor(focusOn('right'));

  await terminal.press('ctrl+b', 'left');
  await terminal.waitFor(focusOn('left'));
  await terminal.press('ctrl+b', '}');
  await terminal.until(() => terminal.find(titleOf('left'))?.x > terminal.find(titleOf('right'))?.x);
  const edge = terminal.find(titleOf('left')).x;
  await terminal.press('ctrl+b', 'ctrl+left');
  await terminal.until(() => terminal.find(titleOf('left')).x === edge - 4);
  await terminal.drag({ x: edge - 6, y: 10 }, { x: edge + 8, y: 10 });
  await terminal.until(() => terminal.find(titleOf('left')).x === edge + 10);

  await terminal.press('ctrl+b', 'z');
  await terminal.waitForGone(titleOf('right'));
  await terminal.waitForGone('Noted.');
  await terminal.press('ctrl+b', 'z');
  await terminal.click('Noted.');
  await terminal.waitFor(focusOn('right'));

  await terminal.press('ctrl+b', 'c');
  await terminal.waitFor(focusOn('shop'));
  await terminal.waitFor('window 2/2');
  await terminal.press('ctrl+b', 'x', 's');
  await terminal.waitForGone('3 shop');
  await terminal.waitFor(focusOn('right'));
  await terminal.waitForGone('window 2/2');
  const before = terminal.screen();
  await terminal.press('ctrl+b', 'd');
  await terminal.waitForExit();

  await world.cli('kill-server');
  const again = world.open(['attach'], WIDE);
  await expect.poll(() => again.screen()).toBe(before);
  await again.press('ctrl+b', 'x', 'p');
  await again.waitForGone(titleOf('right'));
  expect((await world.json('ls')).map(({ name }) => name)).toEqual(['left', 'right']);
});

test('two clients of different sizes share a prompt, and an idle screen writes nothing', async () => {
  const world = await worldWith(['main']);
  world.model.on('Build', [{ tools: [bash('touch built')] }, 'All built.']);
  const [wide, small] = [world.open(['attach', 'main'], WIDE), world.open(['attach', 'main'], { cols: 40, rows: 12 })];
  await Promise.all([wide.waitFor(focusOn('main')), small.waitFor(focusOn('main'))]);
  await world.cli('send', 'main', 'Build');
  await Promise.all([wide.waitFor('Run this command?'), small.waitFor('Run this command?')]);
  await small.answer('tab', 'y');
  await Promise.all([wide.waitFor('All built.'), small.waitFor('All built.')]);
  await wide.waitForGone('Run this command?');

  await wide.waitForGone('◐');
  const written = wide.raw.length;
  // Each command is a whole round trip through the server, and time enough for any frame.
  for (let round = 0; round < 8; round++) await world.cli('ls');
  expect(wide.raw.length).toBe(written);
});

test('a session starts in any folder, once that is trusted, and any pane shows any session', async () => {
  const world = await worldWith(['main']);
  await world.repository('elsewhere', { 'a.txt': 'a' });
  const terminal = world.open(['attach', 'main'], WIDE);
  await terminal.waitFor(focusOn('main'));
  await terminal.press('ctrl+b', 'C');
  await terminal.submit('~/else');
  await terminal.waitFor('Trust this folder?');
  await terminal.answer('tab', 'y');
  await terminal.waitForGone('Trust this folder?');
  await terminal.waitFor(/elsewhere ━ opus/);

  await terminal.press('ctrl+b', 's');
  await terminal.submit('main');
  await terminal.waitFor(focusOn('main'));
  await terminal.waitFor('window 2/2');
  await terminal.press('alt+2');
  await terminal.waitFor(focusOn('elsewhere'));

  await terminal.press('ctrl+b', ':');
  await terminal.submit('list the keys');
  await terminal.waitFor('is the prefix');
});

test('sessions out of view call for the user, and the inbox answers them in place', async () => {
  const command = 'echo "$MULLION_EVENT $MULLION_NAME" >> "$HOME/told"';
  const world = await worldWith(['seen', 'first', 'second'], { config: { notifications: { command } } });
  const told = () => (existsSync(join(world.home, 'told')) ? readFileSync(join(world.home, 'told'), 'utf8') : '');
  const hold = new Hold();
  world.model.on('One', [{ tools: [bash('touch one')] }, { text: 'Made one.', hold }]);
  world.model.on('Two', [{ tools: [bash('touch two')] }, { text: 'Left two.', hold }]);
  const terminal = world.open(['attach', 'seen'], WIDE);
  await terminal.waitFor(focusOn('seen'));
  await terminal.submit('Hello');
  await terminal.waitFor('Noted.');

  await world.cli('send', 'first', 'One');
  await terminal.waitFor('1 waiting');
  await world.cli('send', 'second', 'Two');
  await terminal.until(() => terminal.title === '2 waiting · Mullion');
  expect(terminal.bells).toBe(2);

  await terminal.press('ctrl+b', 'i');
  await terminal.waitFor(/▸ first +wants to run touch one/);
  // The second `y` finds the next question without the keyboard.
  await terminal.answer('y', 'tab', 'y', 'y');
  await terminal.waitFor(/▸ second +wants to run touch two/);
  await terminal.answer('tab', 'n', 'enter');
  await terminal.waitFor('Nothing is waiting');
  await terminal.press('escape');
  hold.release();
  await terminal.waitFor(/● 2 first[\s\S]*● 3 second/);
  expect(['one', 'two'].map((file) => existsSync(join(world.project, file)))).toEqual([true, false]);
  await expect
    .poll(() => told().trim().split('\n').sort())
    .toEqual(['finished first', 'finished second', 'waiting first', 'waiting second']);

  await terminal.click('first');
  await terminal.waitFor('○ 2 first');
});

test('ending the server from the UI asks first when work would end', async () => {
  const world = await worldWith(['main']);
  const hold = new Hold();
  world.model.on('Work', [{ text: ['Started', hold] }]);
  await world.cli('send', 'main', 'Work');
  const terminal = world.open(['attach', 'main'], WIDE);
  await terminal.waitFor('Started');
  await terminal.press('ctrl+b', ':');
  await terminal.submit('kill-server');
  await terminal.waitFor('1 session would be cut off');
  await terminal.answer('y');
  await terminal.waitForExit();
  expect(terminal.screen()).toContain('The server has ended.');
});
