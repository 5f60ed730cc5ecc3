import { describe, expect, test, vi } from 'vitest';
import { COMMANDS } from '../../../src/app/commands/table.ts';
import { copyAction } from '../../../src/app/panes/session/transcript/copy/keys.ts';
import { latinKey } from '../../../src/screen/input/keys.ts';
import { permission } from '../../question/samples.ts';
import { startClient } from '../client.ts';

describe('on a Cyrillic layout', () => {
  test('a letter stands for the key that it is on', () => {
    expect([...'йфяъэюЙЖЭХЪЮіїєўz%'].map(latinKey).join('')).toBe("qaz]'.Q:\"{}>s]'oz%");
  });

  test.each([
    ['ш', {}, 'Inbox'],
    ['Ж', {}, 'Commands'],
    ['ш', { keys: { switch: ['ш'] } }, 'Go to a session'],
  ])('%s after the prefix, with the config %j, opens %s', (key, config, title) => {
    expect(startClient(config).type(`\x1b[1080;5u${key}`).app.overlays.top.title).toContain(title);
  });

  test("a menu takes its rows' keys, and so does copy mode", async () => {
    const client = startClient().type('\x02чз');
    await vi.advanceTimersByTimeAsync(0);
    expect([client.app.panes.focused, copyAction('о', {})]).toEqual([undefined, 'cursor-down']);
  });

  test("a row's key moves the cursor and Enter answers, so that нет is not yes", () => {
    const client = startClient().ask('main', permission()).wait().type('\tнет');
    expect([client.composer.text, client.answers]).toEqual(['нет', []]);
    expect(client.press('ctrl+b', 'tab').type('ф\r').answers).toEqual(['permission: a']);
  });
});

describe('without Alt', () => {
  test('every command that has an Alt key has another way', () => {
    const withAlt = COMMANDS.filter(({ direct = [] }) => direct.some((key) => key.includes('alt+')));
    expect(withAlt.length).toBeGreaterThan(0);
    expect(withAlt.filter(({ keys, slash }) => !keys && !slash)).toEqual([]);
  });

  test.each([
    ['one two\x18b_', 'one _two'],
    ['one two\x01\x18f_', 'one_ two'],
    ['one\ntwo\x18<_\x18>_', '_one\ntwo_'],
    ['one two\x01\x18d', ' two'],
    ['one/two\x18\x7f', 'one/'],
    ['one\x15two\x15\x19\x18y', 'one'],
    ['one\x18z', 'onez'],
  ])('Ctrl+X stands for Alt in %j', (typed, text) => {
    expect(startClient().type(typed).composer.text).toBe(text);
  });

  test('it does so in a reason too', () => {
    expect(startClient().ask('main', permission()).wait().type('\tnnow\x18<not \r').answers).toEqual([
      'permission: n not now',
    ]);
  });
});
