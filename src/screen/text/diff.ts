// Diffs: comparing two texts by line, and drawing changes and hunks.
import { diffArrays } from 'diff';
import type { Hunk } from '../../question/question.ts';
import type { Chunk } from './chunk.ts';
import { type PlainOptions, plainChunks } from './plain.ts';
import { DIM, decoration } from './spans.ts';

/** Consecutive lines that are all kept, removed or added. */
export interface Change {
  readonly kind: 'kept' | 'removed' | 'added';
  readonly lines: readonly string[];
}

interface Edit {
  readonly before: string;
  readonly after: string;
}

const changesCache = new WeakMap<Edit, readonly Change[]>();

/** How long a comparison may take. Past it the changed stretch is shown as removed and added whole, which is as true though longer. */
const DIFF_TIMEOUT_MS = 40;

const lineOptions = (mark: string, style: PlainOptions['style'], number = ''): PlainOptions => {
  const prefix = [decoration(number, DIM), decoration(`${mark} `, style)];
  return { style, first: prefix, rest: prefix, wrapped: [decoration(' '.repeat(number.length + 2))] };
};

const STYLES: Readonly<Record<string, PlainOptions['style']>> = {
  ' ': DIM,
  '-': { color: 'red' },
  '+': { color: 'green' },
};
const MARKS: Readonly<Record<Change['kind'], string>> = { kept: ' ', removed: '-', added: '+' };

export const changeChunks = (changes: readonly Change[]): Chunk[] =>
  changes.flatMap(({ kind, lines }) => plainChunks(lines.join('\n'), lineOptions(MARKS[kind], STYLES[MARKS[kind]])));

/** Hunks with line numbers. A removed line has its old number, and the others their new one. */
export function hunkChunks(hunks: readonly Hunk[]): Chunk[] {
  const last = Math.max(...hunks.map(({ oldStart, newStart, lines }) => Math.max(oldStart, newStart) + lines.length));
  const gutter = (label: number | string): string => `${String(label).padStart(String(last).length)} `;
  return hunks.flatMap(({ oldStart, newStart, lines }, index) => {
    let [old, updated] = [oldStart, newStart];
    const body = lines.flatMap((line) => {
      const mark = line.charAt(0);
      // Such as the remark that a file has no line end at its end.
      if (!STYLES[mark]) return plainChunks(line.slice(2), lineOptions(mark, DIM, gutter('')));
      const number = mark === '-' ? old : updated;
      if (mark !== '+') old++;
      if (mark !== '-') updated++;
      return plainChunks(line.slice(1), lineOptions(mark, STYLES[mark], gutter(number)));
    });
    return index === 0 ? body : [...plainChunks('', lineOptions(' ', DIM, gutter('⋮'))), ...body];
  });
}

/** Every line of both texts, in order. */
export function changesOf(edit: Edit): readonly Change[] {
  return changesCache.getOrInsertComputed(edit, compare);
}

function compare({ before, after }: Edit): Change[] {
  const bothEndLines = [before, after].every((text) => text === '' || text.endsWith('\n'));
  const linesOf = (text: string): string[] => (text ? (bothEndLines ? text.slice(0, -1) : text).split('\n') : []);
  const [old, updated] = [linesOf(before), linesOf(after)];
  const head = commonStart(old, updated);
  const tail = commonStart(old.slice(head).reverse(), updated.slice(head).reverse());
  const changes: Change[] = [
    { kind: 'kept', lines: old.slice(0, head) },
    ...compareLines(old.slice(head, old.length - tail), updated.slice(head, updated.length - tail)),
    { kind: 'kept', lines: old.slice(old.length - tail) },
  ];
  return changes.filter(({ lines }) => lines.length > 0);
}

function commonStart(old: readonly string[], updated: readonly string[]): number {
  const different = old.findIndex((line, index) => line !== updated[index]);
  return different === -1 ? old.length : different;
}

function compareLines(old: string[], updated: string[]): Change[] {
  const parts =
    old.length > 0 && updated.length > 0 ? diffArrays(old, updated, { timeout: DIFF_TIMEOUT_MS }) : undefined;
  return (
    parts?.map(({ added, removed, value }) => ({
      kind: added ? 'added' : removed ? 'removed' : 'kept',
      lines: value,
    })) ?? [
      { kind: 'removed', lines: old },
      { kind: 'added', lines: updated },
    ]
  );
}
