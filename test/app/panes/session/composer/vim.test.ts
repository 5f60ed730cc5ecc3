import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDesk, settle } from './desk.ts';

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
  expect(openDesk({ env: claudeSettings(text), config: { editorMode } }).composer.vim?.label).toBe(label);
});

test('Esc closes a list and leaves insert mode, k recalls, and a message starts in insert mode', async () => {
  const desk = openDesk({ config: { editorMode: 'vim' } });
  await settle();
  desk.type('see @src');
  await settle();
  expect([desk.press('escape'), desk.composer.isCompleting, desk.press('escape')]).toEqual([true, false, false]);
  desk.type('2d');
  expect(desk.composer.vim.label).toBe('NORMAL 2d');
  desk.type('b');
  desk.press('enter');
  await settle();
  expect(desk.callsTo('send')).toMatchObject([{ text: 'see c' }]);
  expect(desk.composer.vim.label).toBe('INSERT');
  desk.press('escape');
  desk.type('k0ve');
  expect(desk.draw().rows[0].spans.filter(({ style }) => style?.inverse)).toMatchObject([{ text: 'see' }]);
});

test('Esc and a key that arrive as one are both pressed, unless that chord is bound', async () => {
  const desk = openDesk({ config: { editorMode: 'vim' } });
  await settle();
  desk.type('one two');
  expect([desk.press('alt+1'), desk.composer.vim.label]).toEqual([false, 'INSERT']);
  desk.press('alt+b');
  desk.type('D');
  expect(desk.composer.text).toBe('one ');
});

test('a pair of keys from the settings leaves insert mode, unless there is a pause between them', async () => {
  const desk = openDesk({ env: claudeSettings('{ "editorMode": "vim", "vimInsertModeRemaps": { "jk": "<Esc>" } }') });
  await settle();
  const now = vi.spyOn(Date, 'now').mockReturnValue(0);
  onTestFinished(() => now.mockRestore());
  desk.type('Dij');
  now.mockReturnValue(1000);
  desk.type('kstrajk');
  expect([desk.composer.text, desk.composer.vim.label]).toEqual(['Dijkstra', 'NORMAL']);
});
