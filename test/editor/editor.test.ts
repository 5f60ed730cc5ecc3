import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { concat, fromImage, fromText, imagesOf, toLabels, toText, withImages } from '../../src/editor/content.ts';
import { EMPTY_EDITOR } from '../../src/editor/editor.ts';
import { breakLine, edit } from '../../src/editor/keys.ts';
import { graphemes } from '../../src/screen/measure.ts';

const key = (name) => ({ type: 'key', name });
const typed = (text) => graphemes(text).map((each) => ({ type: 'key', name: each, text: each }));
const paste = (text) => ({ type: 'paste', text });
const LOG = 'line\n'.repeat(20);

const at = (marked) => ({ ...EMPTY_EDITOR, ...fromText(marked.replace('|', '')), caret: marked.indexOf('|') });
const show = (editor) =>
  toLabels({ ...editor, text: `${editor.text.slice(0, editor.caret)}|${editor.text.slice(editor.caret)}` });

const after = (editor, inputs, width = 80) =>
  inputs
    .map((input) => (typeof input === 'string' ? key(input) : input))
    .reduce((state, input) => breakLine(state, input) ?? edit(state, input, width) ?? state, editor);

test.each([
  ['a👨‍👩‍👧‍👦|b', 'backspace', 'a|b'],
  ['|e\u0301x', 'delete', '|x'],
  ['🇩🇪🇫🇷|', 'left', '🇩🇪|🇫🇷'],
  ['one two-three|', 'alt+b', 'one two-|three'],
  ['one two  |', 'ctrl+left', 'one |two  '],
  ['|  naïve café', 'alt+right', '  naïve| café'],
  ['|❤️ ok', 'alt+f', '❤️ ok|'],
  ['one\ntw|o\nthree', 'ctrl+a', 'one\n|two\nthree'],
  ['\nt|wo', 'home', '\n|two'],
  ['one\ntw|o\nthree', 'ctrl+e', 'one\ntwo|\nthree'],
  ['see src/a.ts |', 'ctrl+w', 'see |'],
  ['see src/a.ts|', 'alt+backspace', 'see src/a.|'],
  ['a| big dog', 'alt+d', 'a| dog'],
  ['one\ntwo|', 'ctrl+u ctrl+u', 'one|'],
  ['o|ne\ntwo', 'ctrl+k ctrl+k', 'o|two'],
  ['one two three|', 'ctrl+w ctrl+w ctrl+a ctrl+y', 'two three|one '],
  ['one two|', 'ctrl+w left ctrl+w ctrl+y alt+y', 'two| '],
  ['one two|', 'ctrl+w left ctrl+w ctrl+y alt+y alt+y', 'one| '],
  ['te|h', 'ctrl+t', 'the|'],
  ['a👍🏽|', 'ctrl+t', '👍🏽a|'],
  ['one two|', 'ctrl+u ctrl+_', 'one two|'],
  ['one|', 'backspace backspace ctrl+_', 'one|'],
  ['a|b', 'shift+enter', 'a\n|b'],
  ['a|b', 'alt+enter', 'a\n|b'],
  ['a|b', 'ctrl+j', 'a\n|b'],
  ['a\\|b', 'enter', 'a\n|b'],
  ['long line|\nab\nlong line', 'down', 'long line\nab|\nlong line'],
  ['long li|ne\nab\nlong line', 'down down', 'long line\nab\nlong li|ne'],
  ['日本語\nabcd|', 'up', '日本|語\nabcd'],
])('%j after %s is %j', (before, keys, expected) => {
  expect(show(after(at(before), keys.split(' ')))).toBe(expected);
});

test('up and down go by wrapped row', () => {
  expect(show(after(at('alpha beta gamma de|lta'), ['up'], 12))).toBe('alpha be|ta gamma delta');
});

test('typing is undone a word at a time', () => {
  expect(show(after(EMPTY_EDITOR, [...typed('one two'), 'ctrl+_']))).toBe('one|');
});

test('keys that it has no use for are left to its owner', () => {
  for (const name of ['enter', 'escape', 'tab', 'up', 'down', 'ctrl+c'])
    expect(edit(at('a|'), key(name), 80)).toBeUndefined();
  expect(edit(EMPTY_EDITOR, key('ctrl+d'), 80)).toBeUndefined();
  expect(edit(at('a|'), key('ctrl+d'), 80)).toBeDefined();
});

describe('a large paste', () => {
  const pasted = after(EMPTY_EDITOR, [...typed('see '), paste(LOG)]);

  test('is one unit for the caret and for deletion', () => {
    expect(show(after(pasted, ['left']))).toBe('see |[Pasted 20 lines]');
    expect(show(after(pasted, ['alt+b']))).toBe('see |[Pasted 20 lines]');
    expect(after(pasted, ['backspace'])).toMatchObject({ text: 'see ', chips: [] });
  });

  test('opens when it is pasted again', () => {
    expect(show(after(pasted, [paste(LOG)]))).toBe(`see ${LOG}|`);
  });

  test('keeps its text through a kill, a yank and a swap', () => {
    const moved = after(pasted, ['ctrl+w', 'ctrl+a', 'ctrl+y', paste('x'.repeat(900)), 'left', 'ctrl+t']);
    expect(toText(moved)).toBe(`${'x'.repeat(900)}${LOG}see `);
  });
});

test('any pastes come out exactly as they went in', async () => {
  const unit = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('\ufffc', '\x1b[2J', '$&', '\n', LOG));
  const pastes = fc.array(fc.array(unit).map((parts) => parts.join('')));
  await fc.assert(
    fc.property(pastes, (texts) => {
      expect(
        toText(
          after(
            EMPTY_EDITOR,
            texts.flatMap((text) => [paste(text), 'end']),
          ),
        ),
      ).toBe(texts.join(''));
    }),
    { seed: 1 },
  );
});

test('no keys part a chip from its mark or split a character, and undo goes back to the start', async () => {
  const names = 'left right up down alt+b alt+f backspace delete ctrl+w ctrl+k ctrl+u ctrl+y alt+y ctrl+t ctrl+j';
  const input = fc.constantFrom(...names.split(' '), ...typed('a 日👍🏽'), paste(LOG), paste('x\ty'));
  await fc.assert(
    fc.property(fc.array(input, { maxLength: 60, size: 'max' }), fc.integer({ min: 1, max: 20 }), (inputs, width) => {
      const editor = after(EMPTY_EDITOR, inputs, width);
      expect(editor.text.split('\ufffc')).toHaveLength(editor.chips.length + 1);
      expect(editor.text.slice(0, editor.caret).isWellFormed()).toBe(true);
      expect(after(editor, Array(60).fill('ctrl+_')).text).toBe('');
    }),
    { seed: 1 },
  );
});

test('images keep their places through a text that is changed elsewhere', () => {
  const [first, second] = ['a.png', 'b.png'].map((name) => ({ name, mediaType: 'image/png', data: '' }));
  const content = concat(fromImage(first), fromText(' and '), fromImage(second));
  expect(toText(content)).toBe('[Image #1] and [Image #2]');
  expect(toLabels(withImages('[Image #2], [Image #3]', imagesOf(content)))).toBe('[Image b.png], [Image #3]');
});
