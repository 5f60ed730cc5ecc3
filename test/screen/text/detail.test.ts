import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowText } from '../../../src/screen/rows.ts';
import { detailRows } from '../../../src/screen/text/detail.ts';
import { changesOf } from '../../../src/screen/text/diff.ts';

const shown = (detail, width = 200) => detailRows(detail, width).map(rowText);

test('a diff has marks as well as colours', () => {
  const diff = { kind: 'diff', path: 'a.ts', before: 'one\ntwo\nthree\n', after: 'one\n2\nthree\n' };
  expect(shown(diff)).toEqual(['a.ts', '  one', '- two', '+ 2', '  three']);
  expect(detailRows(diff, 200)[3].spans.at(-1).style).toEqual({ color: 'green' });
  expect(detailRows(diff, 200)).toBe(detailRows(diff, 200));
});

test('a diff too tangled to work out in time still holds every line of both sides', () => {
  const lines = (step) => Array.from({ length: 10_000 }, (_, index) => `line ${(index * step) % 10_007}`);
  const changes = changesOf({ before: lines(7).join('\n'), after: lines(11).join('\n') });
  const without = (kind) => changes.filter((change) => change.kind !== kind).flatMap((change) => change.lines);
  expect(without('added')).toEqual(lines(7));
  expect(without('removed')).toEqual(lines(11));
});

test('a wrapped command cannot pass for two', () => {
  expect(shown({ kind: 'code', text: 'echo aaaa rm\nls' }, 10)).toEqual(['echo aaaa', '↪ rm', 'ls']);
});

test.each([
  '<!-- secret -->',
  'a <span title="secret">b</span>',
  '[label](https://example.com/secret)',
  '[label](https://example.com "secret")',
  '![secret](a.png)',
  '[a]: https://example.com\n[a]: secret',
  '[//]: # (secret)',
  '| a |\n|---|\n| b | secret |',
  '```sh secret\nls\n```',
  '- item\n  ```sh secret\n  ls\n  ```',
])('Markdown hides nothing in %j', (text) => {
  expect(shown({ kind: 'markdown', text }).join('\n')).toContain('secret');
});

test('no word of any Markdown goes missing', async () => {
  const marks = '\n|\n\n|  | |# |> |- |1. |```|~~~|`|*|**|~|[|]|(|)|](|![|]: |<|>|<!--|-->|"|\\|---|===|[ ] |\t'.split(
    '|',
  );
  const pieces = fc.array(fc.oneof(fc.constantFrom(...marks, '|', '\n|-|\n'), fc.constant(undefined)), {
    size: 'medium',
  });
  const property = fc.property(pieces, (chosen) => {
    const text = chosen.map((piece, index) => piece ?? `w${index}z`).join('');
    const screen = shown({ kind: 'markdown', text }, 2000).join('\n');
    for (const word of text.match(/w\d+z/g) ?? []) expect(screen, JSON.stringify(text)).toContain(word);
  });
  await fc.assert(property, { seed: 1, numRuns: 3000 });
});
