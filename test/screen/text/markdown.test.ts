import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { textWidth } from '../../../src/screen/measure.ts';
import { rowText } from '../../../src/screen/rows.ts';
import { allRows, CHUNK_LENGTH } from '../../../src/screen/text/chunk.ts';
import { codeBlocks } from '../../../src/screen/text/markdown/code.ts';
import { markdownRows, StreamingMarkdown } from '../../../src/screen/text/markdown.ts';
import { expectSnapshot, rowsText } from '../../support/component.tsx';
import { rowsSource } from './source.ts';

const SAMPLE = `# Payments

The **refund** path calls \`charge()\` twice in ~5% of runs. See [the guide](https://example.com/guide).

1. Read the order, which may take a moment when the cache is cold
   - nested *point*
   - [x] done
2. Run this:

   \`\`\`sh
   npm test
   \`\`\`

3. Ship

> Quoted words that run on for long enough to wrap.

| File | Lines | Verdict |
|---|--:|---|
| pay.ts | 120 | Charges the card twice when the request is retried |
| cart.ts | 8 | Fine |

\`\`\`ts
const total = items.reduce((sum, item) => sum + item.price, 0);

\treturn total;
\`\`\`
---
<!-- a comment -->
`;

const shown = (text, width = 80) => markdownRows(text, width).map(rowText);

test.each([60, 24])('draws Markdown at %i columns', async (width) => {
  await expectSnapshot(`transcript/markdown-${width}`, rowsText(markdownRows(SAMPLE, width)));
});

test('no row is wider than it may be', () => {
  for (let width = 2; width < 70; width++)
    for (const line of shown(SAMPLE, width)) expect(textWidth(line)).toBeLessThanOrEqual(width);
});

test('a copy of a list or of code is its source', () => {
  const code = 'if (ready)\n\tlaunch(first, second, third, fourth);';
  expect(rowsSource(markdownRows(`\`\`\`\n${code}\n\`\`\``, 20))).toBe(code);
  expect(rowsSource(markdownRows('- one two three four\n- five', 10))).toBe('- one two three four\n- five');
});

test('code takes colours once its language has loaded', async () => {
  const spans = () => markdownRows('```py\nreturn "<a>"\n```', 40)[1].spans;
  await vi.waitFor(() => expect(spans()).toContainEqual({ text: 'return', style: { color: 'magenta' } }), 20_000);
  expect(spans()).toContainEqual({ text: '"<a>"', style: { color: 'green' } });
});

test('code is drawn only in colours that can be read on white and on black', async () => {
  const colors = (source) =>
    markdownRows(source, 60).flatMap(({ spans }) => spans.flatMap(({ style }) => style?.color ?? []));
  expect(colors('`npm test`')).toEqual(['magenta']);
  const json = '```json\n{ "a": 1 }\n```';
  await vi.waitFor(() => expect(colors(json)).toEqual(['magenta', 'green']), 20_000);
});

test('an entity never becomes a control code, nor a script a link', () => {
  const [row] = markdownRows('&#27;[2J [x](javascript:run&#27;) <https://a.example/&#7;>', 200);
  expect(JSON.stringify(row)).not.toMatch(/\\u00|"link":"javascript/);
});

test('however it is cut into deltas, it reads as the whole does', async () => {
  const text = `${SAMPLE}\n${'- item\n'.repeat(400)}\n${'word '.repeat(1200)}\n\n~~~\n${'code\n\n'.repeat(900)}~~~\nEnd`;
  const property = fc.property(fc.integer({ min: 1, max: 300 }), (step) => {
    const growing = new StreamingMarkdown();
    for (let end = 0; end < text.length; end += step) growing.read(text.slice(0, end));
    expect(allRows(growing.read(text), 50).map(rowText)).toEqual(shown(text, 50));
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test.each([
  ['paragraphs', '', 'A paragraph.\n\n'],
  ['one paragraph', '', 'word '],
  ['a list', '', '- an item\n'],
  ['a table', 'a | b\n--|--\n', 'one | two\n'],
  ['an open code fence', '```\n', 'call();\n'],
])('a delta to %s changes only the last chunks', (_, opening, unit) => {
  const growing = new StreamingMarkdown();
  const text = opening + unit.repeat(5000);
  const before = [...growing.read(text)];
  const [firstRow] = before[0].rows(80);
  const after = growing.read(text + unit);
  const fresh = after.filter((chunk, index) => chunk !== before[index]);
  expect(fresh.length).toBeLessThanOrEqual(2);
  for (const chunk of fresh) expect(chunk.text.length).toBeLessThanOrEqual(CHUNK_LENGTH + opening.length);
  expect(after[0].rows(80)[0]).toBe(firstRow);
});

test('half of a closing fence does not flash up', () => {
  expect(shown('```\ncode\n``')).toEqual(['▏ code']);
});

test('nesting past all reason is shown as written', () => {
  expect(shown(`${'>'.repeat(3000)} deep`).join('')).toContain('deep');
});

test('finds code blocks inside lists too', () => {
  expect(codeBlocks(SAMPLE).map(({ language, text }) => [language, text.split('\n')[0].slice(0, 11)])).toEqual([
    ['sh', 'npm test'],
    ['ts', 'const total'],
  ]);
});
