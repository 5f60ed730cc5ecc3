import { expect, test } from 'vitest';
import { textWidth } from '../../../../../src/screen/measure.ts';
import { EVERY_FIELD, gateOf, LONG, RELEASE, ROLLBACK } from '../../../../gate/samples.ts';
import { expectSnapshot } from '../../../../support/component.tsx';
import { BandScreen } from './harness.ts';

const change = (type, more) => ({ type: 'gate-changed', change: { type, ...more } });
const drawn = (wire) => [change('armed', { gate: gateOf(wire) }), change('turn-ended')];
const show = (wire, size) => new BandScreen(drawn(wire), size).wait();
const YES = [{ keys: ['y'] }];

const holding = () =>
  show(RELEASE)
    .receive({ type: 'turn-started' })
    .click('Tag and')
    .click('Tag and')
    .receive(change('held', { key: 'y' }));

test.each([80, 40])('every field is drawn at %i columns', async (width) => {
  const { text, view } = show(EVERY_FIELD, { width, height: 24 });
  await expectSnapshot(`band/gate-${width}`, text);
  expect(Math.max(...text.split('\n').map(textWidth))).toBe(width);
  const struck = view.rows.flatMap(({ spans }) => spans).filter(({ style }) => style?.strike);
  expect(struck.map((span) => span.text).join(' ')).toMatch(/^Continue "Login"\s+—\s+discussion$/);
});

test('one click picks over the draft, and a second sends and gives the draft back', async () => {
  const screen = show(RELEASE).press('h', 'i').click('Tag and');
  await expectSnapshot('band/gate-picked', screen.text);
  expect([screen.composer.text, screen.answers]).toEqual(['yes', []]);
  screen.click('Tag and');
  expect([screen.composer.text, screen.answers, screen.focus.part]).toEqual(['hi', [YES], 'composer']);
});

test.each([
  ['Enter twice', ['enter', 'enter'], YES],
  ['a key and Enter', ['l', 'enter'], [{ keys: ['l'] }]],
  ['a word and Enter', [...'yes', 'enter'], YES],
  ['a key, Esc and Enter', ['y', 'escape', 'enter'], YES],
  ['a pick, a move and Enter twice', ['y', 'down', 'enter', 'enter'], [{ keys: ['s'] }]],
])('%s answers', (_name, keys, answer) => {
  const screen = show(RELEASE).press('tab', ...keys.slice(0, -1));
  expect(screen.answers).toEqual([]);
  expect(screen.press('enter').answers).toEqual([answer]);
});

test('a key that repeats only picks', () => {
  expect(show(RELEASE).press('tab', 'y', 'y', 'y').answers).toEqual([]);
});

test('a pick leaves the composer with its gate, unless it was edited', () => {
  expect(show(RELEASE).click('Tag and').receive(change('cleared')).composer.text).toBe('');
  expect(show(RELEASE).click('Tag and').press('escape', '!').receive(change('cleared')).composer.text).toBe('yes!');
});

test('an edited pick is no longer one, so a click picks afresh', () => {
  const screen = show(RELEASE).click('Tag and').press('escape', '!').click('Tag and');
  expect([screen.composer.text, screen.answers]).toEqual(['yes', []]);
});

test('a row that only typing answers points to the composer', () => {
  const screen = show(RELEASE).click('Tag and').click('Comment');
  expect(screen.text).toContain('Comment: type it in the composer');
  expect(screen.press('s').composer.text).toBe('s');
});

test('a held answer is marked, and is a pick again after Esc', async () => {
  const screen = holding();
  await expectSnapshot('band/gate-held', screen.text);
  expect(screen.composer.text).toBe('');
  expect(screen.press('escape').receive(change('interrupted')).composer.text).toBe('yes');
});

test.each([
  ['Tag and', 'yes'],
  ['Show the', 'show'],
])('a click on "%s" takes a held answer back', (row, word) => {
  const screen = holding().click(row);
  expect([screen.composer.text, screen.calls.at(-1).method]).toEqual([word, 'releaseGate']);
  expect(screen.text).not.toContain('queued');
});

test('a new gate says that the held answer was dropped', () => {
  expect(holding().receive(...drawn(ROLLBACK)).text).toContain('"yes" was not sent');
});

test('an answer that the server refuses is a pick again', async () => {
  const screen = show(RELEASE).click('Tag and');
  screen.refusal = 'The disk is full.';
  screen.click('Tag and');
  await expect.poll(() => screen.receive().composer.text).toBe('yes');
});

test('rows are paged: arrows click, the page follows the cursor, and keys work from any page', async () => {
  const screen = show(LONG, { width: 40, height: 9 });
  await expectSnapshot('band/gate-paged', screen.text);
  expect(screen.click('↓ next').text).toMatch(/▸ 6 .*page 2 of 3/s);
  expect(screen.press('up').text).toMatch(/▸ 5 .*page 1 of 3/s);
  expect(screen.press('1', '2').text).toMatch(/● 12 .*page 3 of 3/s);
  expect(screen.wait(1000).press('1').wait(1000).press('2').composer.text).toBe('2');
});
