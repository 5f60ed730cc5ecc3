import { expect, test } from 'vitest';
import { rowText } from '../../../src/screen/rows.ts';
import { detailRows } from '../../../src/screen/text/detail.ts';
import { withEditHunks } from '../../../src/session/claude/edits.ts';
import { toolCallOf } from '../../../src/session/claude/tools.ts';
import { scratchFolder } from '../../support/scratch.ts';

const FILE = 'one\ntwo\nthree\nfour\nfive\nsix\n';

function shown(name, input, file = FILE) {
  const folder = scratchFolder({ 'a.txt': file });
  const whole = { file_path: `${folder}/a.txt`, ...input };
  const details = withEditHunks(name, whole, toolCallOf(name, whole).details);
  return details.flatMap((detail) => detailRows(detail, 200).map((row) => rowText(row).trim())).slice(1);
}

test.each([FILE, FILE.replaceAll('\n', '\r\n')])('an edit is shown among the lines of %j', (file) => {
  expect(shown('Edit', { old_string: 'ee\nfour', new_string: 'ee\n$&' }, file)).toEqual([
    '2   two',
    '3   three',
    '4 - four',
    '4 + $&',
    '5   five',
    '6   six',
  ]);
});

test('a write over a file shows what would be lost', () => {
  expect(shown('Write', { content: 'one\n' }, 'one\ntwo\n')).toEqual(['1   one', '2 - two']);
});

test('every place of a replace-all shows', () => {
  const lines = shown('Edit', { old_string: 'f', new_string: 'F', replace_all: true });
  expect(lines.filter((line) => line.includes('+'))).toEqual(['4 + Four', '5 + Five']);
});

test.each([
  ['that is not in the file', { old_string: 'seven' }],
  ['that could be in two places', { old_string: 'f' }],
  ['to a folder', { old_string: 'one', file_path: '/' }],
  ['to a missing file', { old_string: 'one', file_path: '/no/such/file' }],
])('an edit %s is shown as it was asked for', (_, input) => {
  expect(shown('Edit', { ...input, new_string: 'x' })).toEqual([`- ${input.old_string}`, '+ x']);
});
