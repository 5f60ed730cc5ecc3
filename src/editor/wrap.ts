// Word wrap for the editor, a line at a time.
import { graphemes, textWidth, truncate } from '../screen/measure.ts';
import { printable } from '../text/printable.ts';
import { CHIP_MARK, type Content, slice, toLabels } from './content.ts';
import { lineEnd, lineStart } from './motions.ts';

/** One stop of the caret: a grapheme or a chip, as it is drawn. */
export interface Cell {
  readonly offset: number;
  readonly shown: string;
  readonly width: number;
  readonly isChip: boolean;
}

export interface EditorRow {
  readonly start: number;
  /** The last offset at which the caret is on this row: where a line is wrapped, its end belongs to the next. */
  readonly last: number;
  /** Where the next row starts. */
  readonly next: number;
  readonly cells: readonly Cell[];
}

const TAB = '    ';

/** The row that holds an offset. Only its line is wrapped. */
export function rowAt(content: Content, offset: number, width: number): EditorRow {
  const { full, final } = wrapLine(content, lineStart(content.text, offset), width);
  return full.find((row) => offset < row.next) ?? final;
}

export const rowAbove = (content: Content, row: EditorRow, width: number): EditorRow | undefined =>
  row.start > 0 ? rowAt(content, row.start - 1, width) : undefined;

export const rowBelow = (content: Content, row: EditorRow, width: number): EditorRow | undefined =>
  row.next <= content.text.length ? rowAt(content, row.next, width) : undefined;

export const columnOf = (row: EditorRow, offset: number): number =>
  widthOf(row.cells.filter((cell) => cell.offset < offset));

export function offsetAt(row: EditorRow, column: number): number {
  let passed = 0;
  for (const cell of row.cells) {
    passed += cell.width;
    if (passed > column) return cell.offset;
  }
  return row.last;
}

interface Line {
  readonly full: readonly EditorRow[];
  readonly final: EditorRow;
}

/** A cache of wrapped lines, since a frame asks for a long one once for each of its rows. */
const wrapped = new WeakMap<Content, Map<string, Line>>();

function wrapLine(content: Content, start: number, width: number): Line {
  const lines = wrapped.get(content) ?? new Map<string, Line>();
  const key = `${start}/${width}`;
  // The last column is kept for the caret, and for the space that a line breaks at.
  const line = lines.get(key) ?? breakRows(content, start, Math.max(1, width - 1));
  wrapped.set(content, lines.set(key, line));
  return line;
}

function breakRows(content: Content, start: number, room: number): Line {
  const end = lineEnd(content.text, start);
  const rows: EditorRow[] = [];
  const cells: Cell[] = [];
  let used = 0;
  const breakAfter = (count: number, upcoming: number): void => {
    const taken = cells.splice(0, count);
    const next = cells[0]?.offset ?? upcoming;
    rows.push({ start: rows.at(-1)?.next ?? start, last: taken.at(-1)?.offset ?? start, next, cells: taken });
    used = widthOf(cells);
  };
  for (const cell of cellsOf(content, start, end, room)) {
    const limit = cell.shown === ' ' ? room + 1 : room;
    while (cells.length > 0 && used + cell.width > limit)
      breakAfter(cells.findLastIndex(({ shown }) => shown === ' ') + 1 || cells.length, cell.offset);
    cells.push(cell);
    used += cell.width;
  }
  if (used > room) breakAfter(cells.length, end);
  return { full: rows, final: { start: rows.at(-1)?.next ?? start, last: end, next: end + 1, cells } };
}

function cellsOf(content: Content, start: number, end: number, room: number): Cell[] {
  let next = start;
  return graphemes(content.text.slice(start, end)).map((grapheme) => {
    const offset = next;
    next += grapheme.length;
    const isChip = grapheme.includes(CHIP_MARK);
    const whole = grapheme === '\t' ? TAB : printable(isChip ? toLabels(slice(content, offset, next)) : grapheme);
    const shown = textWidth(whole) > room ? truncate(whole, room) : whole;
    return { offset, shown, width: textWidth(shown), isChip };
  });
}

const widthOf = (cells: readonly Cell[]): number => cells.reduce((sum, cell) => sum + cell.width, 0);
