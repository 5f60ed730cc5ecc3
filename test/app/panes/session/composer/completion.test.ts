import { expect, test, vi } from 'vitest';
import { expectSnapshot } from '../../../../support/component.tsx';
import { never, openDesk, settle } from './desk.ts';

async function listing(desk, text, entry) {
  desk.type(text);
  await vi.waitFor(() => expect(desk.screen()).toContain(entry));
  await settle();
  return desk;
}

const withRename = (run = () => {}) =>
  openDesk({ commands: [{ title: 'Rename the session', slash: ['rename'], run }] });

test("a slash lists Mullion's commands with the session's", async () => {
  const desk = await listing(withRename(), '/', '/compact');
  await expectSnapshot('composer/commands', desk.screen());
  await expectSnapshot('composer/commands-small', desk.screen(30, 3));
});

test('Enter completes a part of a command, and sends a whole one', async () => {
  const desk = await listing(withRename(), '/ctx', '▸ /context');
  desk.press('enter');
  expect([desk.composer.text, desk.composer.isCompleting]).toEqual(['/context ', false]);
  desk.press('ctrl+c');
  await listing(desk, '/compact', '▸ /compact');
  desk.press('enter');
  expect(desk.callsTo('send')).toMatchObject([{ text: '/compact' }]);
});

test("Mullion's own command runs in the client, and comes back if it fails", async () => {
  const run = vi.fn().mockRejectedValue(new Error('That name is taken.'));
  const desk = withRename(run);
  desk.type('/rename api');
  desk.press('enter');
  await settle();
  expect([run.mock.calls[0][1], desk.callsTo('send')]).toEqual(['api', []]);
  expect(desk.screen()).toBe('✕ That name is taken.\n❯ /rename api');
});

test('Tab goes into a folder, even ahead of the list', async () => {
  const desk = openDesk();
  desk.type('see @sr');
  desk.press('tab');
  await settle();
  desk.press('tab');
  expect(desk.composer.text).toBe('see @src/cart.ts ');
});

test('arrows and a click choose, and a name with a space is quoted', async () => {
  const desk = await listing(openDesk(), '@', 'my notes.md');
  desk.press('up', 'enter');
  await listing(desk, '@', 'src/cart.ts');
  desk.draw().rows[1].targets[0].onClick();
  expect(desk.composer.text).toBe('@"my notes.md" @src/cart.ts ');
});

test('Esc closes the list for the rest of that word', async () => {
  const desk = await listing(openDesk(), '@s', 'src/');
  expect(desk.press('escape')).toBe(true);
  desk.type('r');
  expect([desk.composer.isCompleting, desk.press('escape')]).toEqual([false, false]);
});

test('a slow link gets one search at a time, and Enter does not wait for it', () => {
  const desk = openDesk({ answers: { findFiles: never } });
  desk.type('@src/cart.ts');
  desk.press('enter');
  expect([desk.callsTo('findFiles').length, desk.callsTo('send')[0].text]).toEqual([1, '@src/cart.ts']);
});

test('inside a message Tab completes a command, and Enter sends what was typed', async () => {
  const desk = await listing(withRename(), 'then /com', '▸ /compact');
  desk.press('tab');
  await listing(desk, 'in /co', '/context');
  desk.press('enter');
  expect(desk.callsTo('send')).toMatchObject([{ text: 'then /compact in /co' }]);
});

test("a command's arguments are hinted after its name", async () => {
  const desk = await listing(withRename(), '/com', '▸ /compact');
  desk.press('tab');
  expect(desk.screen()).toBe('  /compact <instructions>\n❯ /compact');
});

test('a list that opens before the store has answered stays open', async () => {
  const desk = openDesk();
  desk.type('@s');
  await settle();
  expect(desk.screen()).toContain('▸ src/');
});

test("the session's commands are listed when they arrive in the middle of a search", async () => {
  const listCommands = Promise.withResolvers();
  const desk = openDesk({ answers: { listCommands: () => listCommands.promise } });
  desk.type('/');
  await settle();
  desk.type('shi');
  listCommands.resolve([{ name: 'ship', description: '', argumentHint: '' }]);
  await vi.waitFor(() => expect(desk.screen()).toContain('▸ /ship'));
});

test('a paste opens no list', () => {
  const desk = openDesk();
  desk.paste('thanks @s');
  expect(desk.composer.isCompleting).toBe(false);
});

test.each(['me@example', '/tmp/file', '!ls /co'])('%s opens no list', (text) => {
  const desk = openDesk();
  desk.type(text);
  expect(desk.composer.isCompleting).toBe(false);
});
