import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textWidth } from '../../../src/screen/measure.ts';
import { rowText } from '../../../src/screen/rows.ts';
import { allRows, CHUNK_LENGTH } from '../../../src/screen/text/chunk.ts';
import { plainChunks } from '../../../src/screen/text/plain.ts';
import { wrapSpans, wrapText } from '../../../src/screen/text/wrap.ts';
import { rowsSource } from './source.ts';

const wrapped = (text, width) => wrapText(text, width).map(rowText);

test.each([
  ['between words', 'one two three', 7, ['one two', 'three']],
  ['inside a word that is wider than a row', 'abcdefgh', 3, ['abc', 'def', 'gh']],
  ['before a wide character that would straddle the edge', '日本語です', 5, ['日本', '語で', 'す']],
  ['around a grapheme, never in it', 'ae\u0301👩‍👩‍👧b', 2, ['ae\u0301', '👩‍👩‍👧', 'b']],
  ['with tabs at their stops', 'a\tb\n\tc', 20, ['a   b', '    c']],
  ['keeping indents and empty lines', '  a\n\n  b', 9, ['  a', '', '  b']],
])('wraps %s', (_, text, width, rows) => {
  expect(wrapped(text, width)).toEqual(rows);
});

test('prefixes hang, and give way where there is no room', () => {
  const prefixes = { first: [{ text: '> ' }], rest: [{ text: '  ' }] };
  expect(wrapSpans([{ text: 'one two' }], 6, prefixes).map(rowText)).toEqual(['> one', '  two']);
  expect(wrapSpans([{ text: 'ab' }], 2, prefixes).map(rowText)).toEqual(['ab']);
});

test('rows fit their width, and a copy of them is the source', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'word', ' ', '   ', '\t', '\n', '語', 'e\u0301', '🙂') });
  const prefixes = { first: [{ text: '❯ ' }], rest: [{ text: '  ' }] };
  const property = fc.property(fc.array(text), fc.integer({ min: 2, max: 30 }), (texts, width) => {
    const spans = texts.map((text) => ({ text }));
    const rows = wrapSpans(spans, width, prefixes);
    expect(rowsSource(rows)).toBe(texts.join(''));
    for (const row of rows) expect(textWidth(rowText(row))).toBeLessThanOrEqual(width);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([
  ['lines', 'a line\n\n'.repeat(3000)],
  ['one line of words', 'word '.repeat(5000)],
  ['one line without a space', `x${'🙂'.repeat(9000)}`],
])('a huge text of %s comes in small chunks that lose nothing', (_, text) => {
  const chunks = plainChunks(text);
  for (const chunk of chunks) {
    expect(chunk.text.length).toBeLessThanOrEqual(CHUNK_LENGTH);
    expect(chunk.text.isWellFormed()).toBe(true);
  }
  expect(rowsSource(allRows(chunks, 80))).toBe(text);
});
