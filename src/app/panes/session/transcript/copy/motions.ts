// Cursor motions in copy mode: by character, word, line, paragraph and click target.
import { graphemes, textWidth } from '../../../../../screen/measure.ts';
import { type Row, rowText } from '../../../../../screen/rows.ts';
import { type Cell, comparePositions, type Direction } from '../position.ts';
import type { Scrollback } from '../scrollback.ts';
import type { CopyAction } from './keys.ts';

/** The columns of a row where a motion may stop, from left to right. */
type Stops = (row: Row, column: number) => readonly number[];

export interface Motion {
  readonly direction: Direction;
  readonly stops: Stops;
  /** Whether it may stop on the row where it began, on later rows, or on either. */
  readonly reach?: 'this-row' | 'other-rows';
}

/** How far a motion looks for somewhere to stop, so that one key never lays out a whole history. */
const REACH_ROWS = 2000;

/** The pattern is made when it is used, since one with Unicode classes would cost every launch its parsing. */
const columnsOf =
  (pattern: () => RegExp): Stops =>
  (row) => {
    const text = rowText(row);
    return Array.from(text.matchAll(pattern()), ({ index }) => textWidth(text.slice(0, index)));
  };

const characters: Stops = (row) => {
  let right = 0;
  const columns = graphemes(rowText(row)).map((grapheme) => {
    const left = right;
    right += textWidth(grapheme);
    return left;
  });
  return columns.length > 0 ? columns : [0];
};

const wordStarts = columnsOf(() => /[\p{L}\p{M}\p{N}_]+|[^\p{L}\p{M}\p{N}_\s]+/gu);
const wordEnds = columnsOf(() => /[\p{L}\p{N}_](?![\p{L}\p{N}_])|[^\p{L}\p{M}\p{N}_\s](?![^\p{L}\p{N}_\s])/gu);
const sameColumn: Stops = (_, column) => [column];
const blankRows: Stops = (row) => (rowText(row).trim() ? [] : [0]);
const targets: Stops = (row) => (row.targets ?? []).map(({ from }) => from).sort((a, b) => a - b);

export const MOTIONS = {
  'cursor-left': { direction: -1, stops: characters },
  'cursor-right': { direction: 1, stops: characters },
  'cursor-up': { direction: -1, stops: sameColumn, reach: 'other-rows' },
  'cursor-down': { direction: 1, stops: sameColumn, reach: 'other-rows' },
  'start-of-line': { direction: -1, stops: () => [0], reach: 'this-row' },
  'back-to-indentation': { direction: -1, stops: columnsOf(() => /(?<=^\s*)\S/g), reach: 'this-row' },
  'end-of-line': { direction: 1, stops: (row) => characters(row, 0).slice(-1), reach: 'this-row' },
  'next-word': { direction: 1, stops: wordStarts },
  'next-word-end': { direction: 1, stops: wordEnds },
  'previous-word': { direction: -1, stops: wordStarts },
  'next-paragraph': { direction: 1, stops: blankRows, reach: 'other-rows' },
  'previous-paragraph': { direction: -1, stops: blankRows, reach: 'other-rows' },
  'next-target': { direction: 1, stops: targets },
  'previous-target': { direction: -1, stops: targets },
} as const satisfies Partial<Record<CopyAction, Motion>>;

export const isMotion = (action: CopyAction): action is keyof typeof MOTIONS => action in MOTIONS;

/** Where a motion takes the cursor, if it finds anywhere to stop. */
export function move(scrollback: Scrollback, from: Cell, { direction, stops, reach }: Motion): Cell | undefined {
  let [line] = scrollback.take(from, direction, 1).lines;
  for (let looked = 0; line && looked < REACH_ROWS; looked++) {
    const columns = stops(line.row, from.column);
    if (reach === 'this-row') return { ...line.position, column: columns[0] ?? 0 };
    const isHome = comparePositions(line.position, from) === 0;
    const ahead = columns.filter((column) => !isHome || (!reach && (column - from.column) * direction > 0));
    const column = direction === 1 ? ahead[0] : ahead.at(-1);
    if (column !== undefined) return { ...line.position, column };
    line = scrollback.beside(line.position, direction);
  }
  return undefined;
}
