import { expect, test, vi } from 'vitest';
import { expectSnapshot } from '../../../../support/component.tsx';
import { flushPromises, never, openComposer } from './harness.ts';

async function listing(view, text, entry) {
  view.type(text);
  await vi.waitFor(() => expect(view.screen()).toContain(entry));
  await flushPromises();
  return view;
}

const withRename = (run = () => {}) =>
  openComposer({ commands: [{ title: 'Rename the session', slash: ['rename'], run }] });

test("a slash lists Mullion's commands with the session's", async () => {
  const view = await listing(withRename(), '/', '/compact');
  await expectSnapshot('composer/commands', view.screen());
  await expectSnapshot('composer/commands-small', view.screen(30, 3));
});

test('Enter completes a part of a command, and sends a whole one', async () => {
  const view = await listing(withRename(), '/ctx', '▸ /context');
  view.press('enter');
  expect([view.composer.text, view.composer.isCompleting]).toEqual(['/context ', false]);
  view.press('ctrl+c');
  await listing(view, '/compact', '▸ /compact');
  view.press('enter');
  expect(view.callsTo('send')).toMatchObject([{ text: '/compact' }]);
});

test("Mullion's own command runs in the client, and comes back if it fails", async () => {
  const run = vi.fn().mockRejectedValue(new Error('That name is taken.'));
  const view = withRename(run);
  view.type('/rename api');
  view.press('enter');
  await flushPromises();
  expect([run.mock.calls[0][1], view.callsTo('send')]).toEqual(['api', []]);
  expect(view.screen()).toBe('✕ That name is taken.\n❯ /rename api');
});

test('Tab goes into a folder, even ahead of the list', async () => {
  const view = openComposer();
  view.type('see @sr');
  view.press('tab');
  await flushPromises();
  view.press('tab');
  expect(view.composer.text).toBe('see @src/cart.ts ');
});

test('arrows and a click choose, and a name with a space is quoted', async () => {
  const view = await listing(openComposer(), '@', 'my notes.md');
  view.press('up', 'enter');
  await listing(view, '@', 'src/cart.ts');
  view.draw().rows[1].targets[0].onClick();
  expect(view.composer.text).toBe('@"my notes.md" @src/cart.ts ');
});

test('Esc closes the list for the rest of that word', async () => {
  const view = await listing(openComposer(), '@s', 'src/');
  expect(view.press('escape')).toBe(true);
  view.type('r');
  expect([view.composer.isCompleting, view.press('escape')]).toEqual([false, false]);
});

test('a slow link gets one search at a time, and Enter does not wait for it', () => {
  const view = openComposer({ answers: { findFiles: never } });
  view.type('@src/cart.ts');
  view.press('enter');
  expect([view.callsTo('findFiles').length, view.callsTo('send')[0].text]).toEqual([1, '@src/cart.ts']);
});

test('inside a message Tab completes a command, and Enter sends what was typed', async () => {
  const view = await listing(withRename(), 'then /com', '▸ /compact');
  view.press('tab');
  await listing(view, 'in /co', '/context');
  view.press('enter');
  expect(view.callsTo('send')).toMatchObject([{ text: 'then /compact in /co' }]);
});

test("a command's arguments are hinted after its name", async () => {
  const view = await listing(withRename(), '/com', '▸ /compact');
  view.press('tab');
  expect(view.screen()).toBe('  /compact <instructions>\n❯ /compact');
});

test('a list that opens before the store has answered stays open', async () => {
  const view = openComposer();
  view.type('@s');
  await flushPromises();
  expect(view.screen()).toContain('▸ src/');
});

test("the session's commands are listed when they arrive in the middle of a search", async () => {
  const listCommands = Promise.withResolvers();
  const view = openComposer({ answers: { listCommands: () => listCommands.promise } });
  view.type('/');
  await flushPromises();
  view.type('shi');
  listCommands.resolve([{ name: 'ship', description: '', argumentHint: '' }]);
  await vi.waitFor(() => expect(view.screen()).toContain('▸ /ship'));
});

test('a paste opens no list', () => {
  const view = openComposer();
  view.paste('thanks @s');
  expect(view.composer.isCompleting).toBe(false);
});

test.each(['me@example', '/tmp/file', '!ls /co'])('%s opens no list', (text) => {
  const view = openComposer();
  view.type(text);
  expect(view.composer.isCompleting).toBe(false);
});
