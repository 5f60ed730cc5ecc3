import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { flushPromises, openComposer } from './harness.ts';

function claudeSettings(text) {
  const folder = mkdtempSync(join(tmpdir(), 'settings-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'settings.json'), text);
  return { CLAUDE_CONFIG_DIR: folder };
}

test.each([
  ['\ufeff{ "editorMode": "vim" }', undefined, 'INSERT'],
  ['{ "editorMode": "vim" }', 'normal', undefined],
  ['{}', 'vim', 'INSERT'],
  ['{ "editorMode": ', undefined, undefined],
  ['null', undefined, undefined],
])("with Claude Code's settings %j and the config's %j, the mode is %j", (text, editorMode, label) => {
  expect(openComposer({ env: claudeSettings(text), config: { editorMode } }).composer.vim?.label).toBe(label);
});

test('Esc closes a list and leaves insert mode, k recalls, and a message starts in insert mode', async () => {
  const view = openComposer({ config: { editorMode: 'vim' } });
  await flushPromises();
  view.type('see @src');
  await flushPromises();
  expect([view.press('escape'), view.composer.isCompleting, view.press('escape')]).toEqual([true, false, false]);
  view.type('2d');
  expect(view.composer.vim.label).toBe('NORMAL 2d');
  view.type('b');
  view.press('enter');
  await flushPromises();
  expect(view.callsTo('send')).toMatchObject([{ text: 'see c' }]);
  expect(view.composer.vim.label).toBe('INSERT');
  view.press('escape');
  view.type('k0ve');
  expect(view.draw().rows[0].spans.filter(({ style }) => style?.inverse)).toMatchObject([{ text: 'see' }]);
});

test('Esc and a key that arrive as one are both pressed, unless that chord is bound', async () => {
  const view = openComposer({ config: { editorMode: 'vim' } });
  await flushPromises();
  view.type('one two');
  expect([view.press('alt+1'), view.composer.vim.label]).toEqual([false, 'INSERT']);
  view.press('alt+b');
  view.type('D');
  expect(view.composer.text).toBe('one ');
});

test('a pair of keys from the settings leaves insert mode, unless there is a pause between them', async () => {
  const view = openComposer({
    env: claudeSettings('{ "editorMode": "vim", "vimInsertModeRemaps": { "jk": "<Esc>" } }'),
  });
  await flushPromises();
  const now = vi.spyOn(Date, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  view.type('Dij');
  now.mockReturnValue(1000);
  view.type('kstrajk');
  expect([view.composer.text, view.composer.vim.label]).toEqual(['Dijkstra', 'NORMAL']);
});
