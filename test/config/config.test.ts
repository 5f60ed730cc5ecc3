import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG, loadConfig } from '../../src/config/config.ts';
import { parseConfig } from '../../src/config/parse.ts';
import { keyName } from '../../src/config/schema.ts';

function load(text) {
  const home = mkdtempSync(join(tmpdir(), 'mullion-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  if (text !== undefined) writeFileSync(join(home, 'config.json'), text);
  return loadConfig({ MULLION_HOME: home });
}

test.each([undefined, '', '{}', ' \r\n', '// nothing yet'])('the file %j gives the defaults', async (text) => {
  expect(await load(text)).toEqual(DEFAULT_CONFIG);
});

test('a byte-order mark and CRLF read like a clean file, and what is left out keeps its default', async () => {
  const settings = {
    prefix: 'C-a',
    keys: { zoom: ['Z', 'F5'], detach: [] },
    hosts: ['box', { host: 'me@gpu', command: '~/bin/mullion' }],
    notifications: { bell: false },
    defaults: { model: 'haiku' },
  };
  expect(await load(`\ufeff${JSON.stringify(settings, null, 2).replaceAll('\n', '\r\n')}`)).toEqual({
    ...DEFAULT_CONFIG,
    prefix: ['ctrl+a'],
    keys: { zoom: ['Z', 'f5'], detach: [] },
    hosts: [{ host: 'box' }, { host: 'me@gpu', command: '~/bin/mullion' }],
    notifications: { bell: false, terminal: true, title: true },
    defaults: { model: 'haiku' },
  });
});

test.each([
  [{ mouse: 'yes' }, 'mouse: expected true or false, found "yes"'],
  [{ prefix: 'b' }, 'prefix[0]: expected a key that types no text, such as "ctrl+a", found "b"'],
  [{ prefix: [] }, 'prefix: expected at least one key, found []'],
  [
    { keys: { zoom: 'cmd+z' } },
    'keys.zoom[0]: expected a key such as "x", "ctrl+a", "alt+left" or "f5", found "cmd+z"',
  ],
  [{ hosts: ['-V'] }, 'hosts[0].host: expected an SSH destination such as "box" or "me@box", found "-V"'],
  [{ hosts: ['a', 'a'] }, 'hosts: expected each host only once'],
  [{ notifications: { bel: true } }, 'notifications.bel: unknown key, expected one of bell, terminal, title, command'],
  [{ defaults: { effort: 'huge' } }, 'defaults.effort: expected one of low, medium, high, xhigh, max, found "huge"'],
  [{ sleepAfterMinutes: -1 }, 'sleepAfterMinutes: expected a number of minutes above 0 and up to 10080, found -1'],
  [[], 'the whole file: expected an object with prefix, keys,'],
])('the mistake in %j names the key and what was expected', (settings, message) => {
  expect(() => parseConfig(JSON.stringify(settings), 'config.json')).toThrow(`config.json: ${message}`);
});

test('comments, trailing commas and $schema are allowed', async () => {
  const text = `// mine
    { "$schema": "https://example.com/a.json", /* far */ "hosts": ["ssh://me@box:22",],
      "defaults": { "permissionMode": "plan", }, // careful
    }`;
  expect(await load(text)).toEqual({
    ...DEFAULT_CONFIG,
    hosts: [{ host: 'ssh://me@box:22' }],
    defaults: { permissionMode: 'plan' },
  });
});

test.each([
  ['{\n"mouse": true\n"hosts": []}', 'not valid JSON: comma expected at "hosts" on line 3'],
  ['{\n"mouse": True}', 'not valid JSON: invalid symbol at True on line 2'],
  ['{"mouse": true', 'not valid JSON: close brace expected on line 1'],
  ['{} /* {"defaults": {"permissionMode": "plan"}}', 'not valid JSON: unexpected end of comment'],
  ['{"defaults": {"permissionMode": "plan"},\n"defaults": {}}', 'defaults is given a second time on line 2'],
  ['{"defaults": {"model": "a", "model": "b"}}', 'model is given a second time on line 1'],
])('%j is refused with the place of its mistake', (text, message) => {
  expect(() => parseConfig(text, 'config.json')).toThrow(message);
});

test.each([
  ['Ctrl+A', 'ctrl+a'],
  ['alt+ctrl+Up', 'ctrl+alt+up'],
  ['M-x', 'alt+x'],
  ['C-Space', 'ctrl+space'],
  ['shift+a', 'A'],
  ['shift+tab', 'shift+tab'],
  ['alt+-', 'alt+-'],
  ['+', '+'],
  ['c', 'c'],
  ['shift+5', undefined],
  ['ctrl+', undefined],
  ['', undefined],
])('the key %j is named %j', (spelling, name) => {
  expect(keyName(spelling)).toBe(name);
});
