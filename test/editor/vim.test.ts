import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CHIP_MARK, fromText, toLabels, toText } from '../../src/editor/content.ts';
import { EMPTY_EDITOR, paste } from '../../src/editor/editor.ts';
import { edit } from '../../src/editor/keys.ts';
import { modeName, pressVim } from '../../src/editor/vim/keys.ts';
import { graphemes } from '../../src/screen/measure.ts';

const NAMED = { '⎋': 'escape', '⌫': 'backspace', '↷': 'ctrl+r', '←': 'left' };
const normal = (editor) => ({ vim: { mode: 'normal', pending: '' }, editor });
const at = (marked) => normal({ ...EMPTY_EDITOR, ...fromText(marked.replace('|', '')), caret: marked.indexOf('|') });
const show = ({ editor }) =>
  toLabels({ ...editor, text: `${editor.text.slice(0, editor.caret)}|${editor.text.slice(editor.caret)}` });

const after = (modal, keys, width = 80) =>
  graphemes(keys).reduce(({ vim, editor }, each) => {
    const key = NAMED[each] ? { type: 'key', name: NAMED[each] } : { type: 'key', name: each, text: each };
    const pressed = pressVim({ vim, editor }, key, width);
    return { ...pressed, editor: (pressed.passed && edit(pressed.editor, pressed.passed, width)) ?? pressed.editor };
  }, modal);

test.each([
  // Motions.
  ['|one two.three four', '2w', 'one two|.three four'],
  ['|one two.three four', '2W', 'one two.three |four'],
  ['|one two', '9w', 'one tw|o'],
  ['|one\n\ntwo', 'w', 'one\n|\ntwo'],
  ['|one two', 'ee', 'one tw|o'],
  ['one a.b tw|o', 'bB', 'one |a.b two'],
  ['one tw|o', 'ge', 'on|e two'],
  ['  o|ne', '$', '  on|e'],
  ['  on|e', '^', '  |one'],
  ['  on|e', '0', '|  one'],
  ['a\n|b', 'h←', 'a\n|b'],
  ['|a\n b\nc', 'G2gg', 'a\n |b\nc'],
  ['abc|d\nx\nabcd', 'jj', 'abcd\nx\nabc|d'],
  ['|a,b,c,d', 'f,;;,', 'a,b|,c,d'],
  ['|a,b,c,d', 't,;', 'a,|b,c,d'],
  ['|f(a(b))', '%', 'f(a(b)|)'],
  ['|a\nb\n\nc', '}', 'a\nb\n|\nc'],
  // Operators and counts.
  ['|a b c d e f g', '2d3w', '|g'],
  ['one |two\nthree', 'dw', 'one| \nthree'],
  ['|one two', 'cw1⎋', '|1 two'],
  ['one tw|o', 'db', 'one |o'],
  ['|a, b', 'dt,', '|, b'],
  ['|a, b', 'df;', '|a, b'],
  ['a |b\nc', 'D', 'a| \nc'],
  ['a\n|b', 'dd', '|a'],
  ['|a\nb\n c', 'dj', ' |c'],
  ['a\n|b\nc', 'ccx⎋', 'a\n|x\nc'],
  ['|a\nb', '2>>j<<', '  a\n|b'],
  ['|one two', 'gUw', '|ONE two'],
  ['|aBc', '2~', 'Ab|c'],
  ['|abc', '2rx', 'x|xc'],
  ['|abc', '4rx', '|abc'],
  ['|a\n  b\nc', '3J', 'a b| c'],
  ['|ab', 'xp', 'b|a'],
  ['|a\nb', 'yy2p', 'a\n|a\na\nb'],
  ['a\n|b', 'ddP', '|b\na'],
  ['|👨‍👩‍👧‍👦e\u0301x', '2x', '|x'],
  // Text objects.
  ['a o|ne b', 'diw', 'a | b'],
  ['a o|ne', 'daw', '|a'],
  ['see src/|a.ts now', 'daW', 'see |now'],
  ['|say "a \\" b" now', 'ci"x⎋', 'say "|x" now'],
  ["it's 'a|b' now", "da'", "it's |now"],
  ['f(a, (|b))', 'd2i(', 'f(|)'],
  ['f(|)', 'cibx⎋', 'f(|x)'],
  ['{\n  |a\n}', 'diB', '{\n|}'],
  ['a\n|b\n\nc', 'dap', '|c'],
  // Insert mode.
  ['a|b', 'ix⎋', 'a|xb'],
  [' a|b', 'Ax⎋Iy⎋', ' |yabx'],
  ['|a', 'ob⎋Oc⎋', 'a\n|c\nb'],
  ['|a', '3a-⎋', 'a--|-'],
  ['|a', '2ob⎋', 'a\nb\n|b'],
  // Selections.
  ['|one two', 'veU', '|ONE two'],
  ['a o|ne b', 'viwcx⎋', 'a |x b'],
  ['ab|cde', 'vlohd', 'a|e'],
  ['|a\nb\nc', 'Vj>.', '    |a\n    b\nc'],
  ['|one two', 'yiwwviwp', 'one on|e'],
  // Repeating and undoing.
  ['|a b c d e', 'dw2.', '|d e'],
  ['|one two', 'cwxy⌫z⎋w.', 'xz x|z'],
  ['|a b', 'xyl.', '|b'],
  ['|one two', 'cwa b c⎋u', '|one two'],
  ['|one', 'xi⎋u', '|one'],
  ['|abc', 'xx2u↷', '|bc'],
  ['|abc', 'xu$x↷', 'a|b'],
  // What is unknown or given up changes nothing, and types nothing.
  ['|ab', 'dzqQd⎋l', 'a|b'],
  ['|', '/help', '/help|'],
])('%j, then %j', (before, keys, result) => expect(show(after(at(before), keys))).toBe(result));

test('j and k go by rows as they are drawn, and pass the edge on', () => {
  expect(show(after(at('|aaaa bbbb'), 'j', 6))).toBe('aaaa |bbbb');
  expect(after(at('|a'), 'k').passed.name).toBe('up');
  expect(after(at('|a'), 'vk').passed).toBeUndefined();
});

test.each(['i', 'v', 'V', 'd', '2', 'f'])('after %j the first Esc is taken, and the second is passed on', (keys) => {
  const first = after(at('|a'), `${keys}⎋`);
  expect([modeName(first), first.vim.pending, first.passed]).toEqual(['NORMAL', '', undefined]);
  expect(after(first, '⎋').passed.name).toBe('escape');
});

const LOG = 'Line\n'.repeat(20);

test('a chip is one character, and keeps its text', () => {
  const start = normal(paste(at('a|').editor, LOG));
  expect(toText(after(start, 'x0PgUU').editor)).toBe(`${LOG}A`);
});

test('a count can not make a text too long to type in', () => {
  expect(after(at(`|${'a'.repeat(1000)}`), 'yw99999p').editor.text.length).toBe(21_000);
});

test('whatever is pressed, the caret stays in the text, chips stay whole, and undo goes back to the start', async () => {
  const start = normal(paste(at('one (two)\n\n "th|ree" 🙂').editor, LOG));
  const keys = fc.array(fc.constantFrom(...'hjklwbeWG0$^{}%ft;dcy><giapPoOxJ~rvVuU.2("⎋↷'), { maxLength: 30 });
  await fc.assert(
    fc.property(keys, (pressed) => {
      const end = after(start, `${pressed.join('')}⎋`);
      const { text, chips, caret } = end.editor;
      expect(caret >= 0 && caret <= text.length && text.isWellFormed()).toBe(true);
      expect(chips).toHaveLength(text.split(CHIP_MARK).length - 1);
      expect(after(end, '99u').editor.text).toBe('one (two)\n\n "three" 🙂');
    }),
    { numRuns: 500 },
  );
});
