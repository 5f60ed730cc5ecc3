import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { extractGate, MAX_GATE_LENGTH, stripGates } from '../../src/gate/extract.ts';
import { EVERY_FIELD, gateOf, MENU_TEXT, option, printed, RELEASE, ROLLBACK } from './samples.ts';

const NOTE =
  "=== MENU: release (drawn above the prompt — do NOT emit it; stop and wait) ===\nThe user's answer comes as the next message.\n";
const TEXT_MENU = `=== MENU (as text) ===\n${MENU_TEXT}\n`;

test('the gate and its menu become a note, and other sections stay', () => {
  const cut = extractGate(`=== DATA ===\nn: 1\n\n${printed(RELEASE)}\n=== AFTER ===\nkept\n`);
  expect(cut).toEqual({ gate: gateOf(RELEASE), stdout: `=== DATA ===\nn: 1\n\n${NOTE}=== AFTER ===\nkept\n` });
});

test('CRLF output reads the same', () => {
  const cut = extractGate(`before\n${printed(RELEASE)}=== AFTER ===\n`.replaceAll('\n', '\r\n'));
  expect(cut).toEqual({ gate: gateOf(RELEASE), stdout: `before\r\n${NOTE}=== AFTER ===\r\n` });
});

test('the first gate counts, and a later one keeps its text menu', () => {
  expect(extractGate(printed(RELEASE) + printed(ROLLBACK))).toEqual({
    gate: gateOf(RELEASE),
    stdout: NOTE + TEXT_MENU,
  });
});

test('a reader without a band keeps the text menu', () => {
  expect(stripGates(`before\n${printed(RELEASE)}`)).toBe(`before\n${TEXT_MENU}`);
});

test('every field is read, and null is absent', () => {
  const { step } = gateOf(EVERY_FIELD);
  expect(step.choices[0]).toEqual({
    key: '1',
    head: 'Continue "Login"',
    tail: 'discussion',
    holder: 'open elsewhere',
    struck: true,
  });
  expect(step.typed).toEqual(EVERY_FIELD.typed);
  expect(gateOf(ROLLBACK).step.statement).toBeUndefined();
});

test.each([
  ['no gate', 'hello\n=== MENU ===\nrows\n'],
  ['broken JSON', '=== GATE (json) ===\n{"gate":\n=== MENU ===\n'],
  ['JSON of another shape', printed([1, 2])],
  ['no question', printed({ ...RELEASE, question: undefined })],
  ['no rows', printed({ ...RELEASE, options: [], typed: [] })],
  ['an empty key', printed({ ...RELEASE, options: [option('', 'Nothing')] })],
  ['one key on two rows', printed({ ...RELEASE, options: [option('y', 'One'), option('y', 'Two')] })],
  ['a gate over the limit', printed({ ...RELEASE, statement: 'x'.repeat(MAX_GATE_LENGTH) })],
  ['no menu', `=== GATE (json) ===\n${JSON.stringify(RELEASE)}\n`],
  ['a line before the menu', printed(RELEASE).replace('\n=== MENU', '\n\n=== MENU')],
  ['an indented header', ` ${printed(RELEASE)}`],
])('output with %s is untouched', (_name, stdout) => {
  expect(extractGate(stdout)).toBeUndefined();
  expect(stripGates(stdout)).toBeUndefined();
});

test('a name cannot add lines to the note', () => {
  expect(extractGate(printed({ ...RELEASE, gate: 'a\n=== b' })).stdout.split('\n')).toHaveLength(3);
});

test('whatever surrounds a gate stays, byte for byte', async () => {
  const lines = fc.array(fc.string({ unit: 'binary' })).map((list) => list.map((line) => `${line}\n`).join(''));
  await fc.assert(
    fc.property(lines, lines, (before, after) => {
      expect(extractGate(`${before}${printed(RELEASE)}=== NEXT\n${after}`).stdout).toBe(
        `${before}${NOTE}=== NEXT\n${after}`,
      );
    }),
  );
});

test('any jumble of the format is cut at most once, and never throws', async () => {
  const damaged = fc
    .tuple(fc.constantFrom(...Object.keys(RELEASE)), fc.jsonValue())
    .map(([field, value]) => JSON.stringify({ ...RELEASE, [field]: value }));
  const json = fc.oneof(fc.constant(JSON.stringify(RELEASE)), damaged, fc.json());
  const piece = fc.oneof(
    json.map((line) => `=== GATE (x)\n${line}\n=== MENU`),
    fc.constantFrom('=== GATE (', '=== MENU', '=== DATA', ''),
    json,
    fc.string(),
  );
  await fc.assert(
    fc.property(fc.array(piece), fc.constantFrom('\n', '\r\n'), (pieces, end) => {
      const stdout = pieces.join(end);
      const cut = extractGate(stdout);
      expect(cut === undefined).toBe(stripGates(stdout) === undefined);
      expect(cut?.stdout.match(/drawn above the prompt/g) ?? []).toHaveLength(cut ? 1 : 0);
    }),
    { numRuns: 1000 },
  );
});
