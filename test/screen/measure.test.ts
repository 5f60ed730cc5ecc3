import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { graphemes, isNarrow, textWidth, truncate, truncateSpans } from '../../src/screen/measure.ts';

const CLUSTERS = [
  'a',
  ' ',
  '─',
  '漢',
  'e\u0301',
  '👩‍👩‍👧',
  '🇳🇴',
  '❤️',
  '1️⃣',
  '👍🏽',
  '한',
  '🙂\u200d↔\ufe0f',
  'か\u3099',
  '\r\n',
];
const clusters = fc.array(fc.constantFrom(...CLUSTERS), { maxLength: 400, size: 'max' });

test('every character on the fast path is one cell wide', () => {
  const narrow = Array.from({ length: 0x3000 }, (_, code) => String.fromCharCode(code)).filter(isNarrow);
  expect(narrow.filter((character) => stringWidth(character) !== 1)).toEqual([]);
});

test('text splits into the clusters that it was made of, and is as wide as string-width says', async () => {
  await fc.assert(
    fc.property(clusters, (made) => {
      expect(graphemes(made.join(''))).toEqual(made);
      expect(textWidth(made.join(''))).toBe(stringWidth(made.join('')));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('a cluster is whole wherever it falls in a long run', () => {
  const made = Array.from({ length: 900 }, (_, index) => (index % 3 ? '👩‍👩‍👧' : '漢'));
  expect(graphemes(made.join(''))).toEqual(made);
});

test.each([
  ['hello', 5, 'hello'],
  ['hello', 4, 'hel…'],
  ['hello', 1, '…'],
  ['hello', 0, ''],
  ['hello', -3, ''],
  ['漢字漢', 4, '漢…'],
  ['ae\u0301cd', 3, 'ae\u0301…'],
])('%s in %i cells is %s', (text, width, expected) => {
  expect(truncate(text, width)).toBe(expected);
});

test('the ellipsis takes the style of the span that was cut', () => {
  const style = { bold: true };
  expect(truncateSpans([{ text: 'ab' }, { text: 'cdef', style }, { text: 'g' }], 4)).toEqual([
    { text: 'ab' },
    { text: 'c…', style },
  ]);
});
