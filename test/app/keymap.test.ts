import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/app/commands/table.ts';
import { isInsideTmux, Keymap } from '../../src/app/keymap.ts';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';

const keymap = (config = {}, insideTmux = false) => new Keymap(COMMANDS, { ...DEFAULT_CONFIG, ...config }, insideTmux);

test.each(['id', 'keys', 'direct', 'slash'])('no two commands share one of their %s', (field) => {
  const all = COMMANDS.flatMap((command) => command[field] ?? []);
  expect(all.filter((name, index) => all.indexOf(name) !== index)).toEqual([]);
});

test('inside tmux the hinted prefix is the one that tmux lets through', () => {
  expect([keymap().hint('help'), keymap({}, true).hint('help')]).toEqual(['^B ?', '^Space ?']);
});

test('tmux is noticed from the far side of ssh too', () => {
  const seen = [{ TMUX: '/socket' }, { TERM: 'tmux-256color' }, { TERM: 'screen' }, { TERM: 'xterm' }, {}];
  expect(seen.map(isInsideTmux)).toEqual([true, true, true, false, false]);
});

test('hints follow a rebinding, and the key is taken from the command that had it', () => {
  const rebound = keymap({ prefix: ['ctrl+a'], keys: { help: ['z'] } });
  expect(rebound.hint('help')).toBe('^A z');
  expect(rebound.afterPrefix('z').id).toBe('help');
  expect(rebound.afterPrefix('?')).toBeUndefined();
  expect(rebound.hint('zoom')).toBe('^A : zoom');
});

test('a binding for no command names the key and what was expected', () => {
  expect(() => keymap({ keys: { zom: ['z'] } })).toThrow(/keys\.zom is not a command\. Expected one of: .*zoom/);
});
