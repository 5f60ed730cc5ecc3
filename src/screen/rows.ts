// What a frame is made of: regions, rows, spans and styles.
/** The terminal's own colours, so that light and dark themes both work. */
export type Color = 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan' | 'gray';

export interface Style {
  readonly color?: Color;
  readonly bold?: boolean;
  readonly dim?: boolean;
  readonly italic?: boolean;
  readonly underline?: boolean;
  readonly inverse?: boolean;
  readonly strike?: boolean;
  /** The URL that the text leads to. */
  readonly link?: string;
}

/** Plain text in one style. It holds no escape codes: only the writer makes those. */
export interface Span {
  readonly text: string;
  readonly style?: Style;
  /** An indent, a bullet or a gutter: drawn, but left out of a copy. */
  readonly decoration?: boolean;
}

/** The columns `from` up to `to` of a row, which do something when clicked. */
export interface Target {
  readonly from: number;
  readonly to: number;
  readonly onClick: () => void;
}

/** One line of the screen. Rows never change, so the writer skips one that it has already drawn in that place. */
export interface Row {
  readonly spans: readonly Span[];
  readonly targets?: readonly Target[];
  /** Set on a row that wrapping split from the one above: what stood between the two in the source. */
  readonly joiner?: string;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Rect extends Point, Size {}

/** What a part of the screen shows, with the caret relative to its own top left corner. */
export interface View {
  readonly rows: readonly Row[];
  readonly cursor?: Point;
}

/** Rows in a rectangle: cut where they overflow it, and padded with blanks where they fall short. */
export interface Region extends Rect {
  readonly rows: readonly Row[];
}

/** A whole screen. Later regions cover earlier ones, and without a cursor it is hidden. */
export interface Frame extends Size {
  readonly regions: readonly Region[];
  readonly cursor?: Point;
}

export const BLANK_ROW: Row = { spans: [] };

export const textRow = (text: string, style?: Style): Row => ({ spans: [{ text, style }] });

export const rowText = (row: Row): string => row.spans.map((span) => span.text).join('');

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;

export const targetAt = (row: Row | undefined, column: number): Target | undefined =>
  row?.targets?.findLast((target) => column >= target.from && column < target.to);
