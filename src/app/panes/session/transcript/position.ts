// Positions in a transcript, and their order.
import type { Row } from '../../../../screen/rows.ts';

/**
 * A row's address. Items are only ever added, so it stays good while the transcript grows, and it needs no count of
 * the rows above it.
 */
export interface Position {
  readonly page: number;
  /** The position on the page. What is streaming stands where its item will. */
  readonly item: number;
  readonly part: number;
  readonly row: number;
}

/** One cell of a row. */
export interface Cell extends Position {
  readonly column: number;
}

export interface Line {
  readonly position: Position;
  readonly row: Row;
}

/** Down the transcript, or up it. */
export type Direction = 1 | -1;

export const startOf = (page: number, item: number): Cell => ({ page, item, part: 0, row: 0, column: 0 });

const LAST = Number.MAX_SAFE_INTEGER;
export const START = startOf(0, 0);
export const END: Cell = { page: LAST, item: LAST, part: LAST, row: LAST, column: LAST };

export const comparePositions = (a: Position, b: Position): number =>
  a.page - b.page || a.item - b.item || a.part - b.part || a.row - b.row;

export const compareCells = (a: Cell, b: Cell): number => comparePositions(a, b) || a.column - b.column;

export const indexOfPosition = (lines: readonly Line[], position: Position): number =>
  lines.findIndex((line) => comparePositions(line.position, position) === 0);

/** The indexes of a list in one direction, from `start` or else from the near end. */
export function* indexes(count: number, direction: Direction, start?: number): Generator<number> {
  const first = direction === 1 ? (start ?? 0) : Math.min(start ?? count, count - 1);
  for (let index = first; index >= 0 && index < count; index += direction) yield index;
}
