// Cells: rows as the columns of a terminal.
import { printable } from '../../text/printable.ts';
import { clip, graphemes, hasAgreedWidth, textWidth } from '../measure.ts';
import type { Row, Style } from '../rows.ts';
import { type CellStyle, PLAIN, styleKey, toCellStyle } from './cell-style.ts';

export interface Cell {
  readonly text: string;
  readonly width: number;
  readonly style: CellStyle;
  /** Set where terminals disagree on the width: the most cells that any of them gives it. */
  readonly maxWidth?: number;
}

/** One cell for each column of the screen. */
export type Line = readonly Cell[];

export const BLANK: Cell = { text: ' ', width: 1, style: PLAIN };
/** A column that the wide character before it reaches into. */
export const CONTINUATION: Cell = { text: '', width: 0, style: PLAIN };

export const blankLine = (width: number): Cell[] => new Array<Cell>(width).fill(BLANK);

const NO_STYLE: Style = {};
const MAX_CACHED_ROWS = 1000;
const MAX_CACHED_CELLS = 20_000;

/** The cells of one style, by their text. */
interface CellPool {
  readonly style: CellStyle;
  readonly cells: Map<string, Cell>;
}

/** Turns rows into cells. Equal cells are one object, so that lines compare by identity. */
export class CellCache {
  readonly #hasColor: boolean;
  readonly #rows = new Map<Row, { readonly width: number; readonly cells: Line }>();
  readonly #pools = new Map<string, CellPool>();
  #poolsByStyle = new WeakMap<Style, CellPool>();
  #cellCount = 0;

  constructor(hasColor: boolean) {
    this.#hasColor = hasColor;
  }

  /** At most `width` cells. */
  cells(row: Row, width: number): Line {
    const cached = this.#rows.get(row);
    if (cached?.width === width) return cached.cells;
    this.#clearIfFull();
    const cells = this.#toCells(row, width);
    this.#rows.set(row, { width, cells });
    return cells;
  }

  #toCells(row: Row, width: number): Line {
    const cells: Cell[] = [];
    for (const { text, style } of row.spans) {
      const pool = this.#pool(style ?? NO_STYLE);
      const whole = printable(text).replace(/[\t\n]/g, ' ');
      const fitting = clip(whole, width - cells.length);
      for (const grapheme of graphemes(fitting)) {
        const cell = pool.cells.get(grapheme) ?? this.#addCell(pool, grapheme);
        for (let column = 0; column < cell.width; column++) cells.push(column === 0 ? cell : CONTINUATION);
      }
      if (fitting.length < whole.length) break;
    }
    return cells;
  }

  #pool(style: Style): CellPool {
    const known = this.#poolsByStyle.get(style);
    if (known) return known;
    const cellStyle = toCellStyle(style, this.#hasColor);
    const pool = this.#pools.getOrInsertComputed(styleKey(cellStyle), () => ({
      style: cellStyle,
      cells: new Map(cellStyle.showsOnSpaces ? [] : [[' ', BLANK]]),
    }));
    this.#poolsByStyle.set(style, pool);
    return pool;
  }

  #addCell({ style, cells }: CellPool, text: string): Cell {
    const width = textWidth(text);
    const cell = {
      text,
      width,
      style,
      maxWidth: hasAgreedWidth(text) ? undefined : Math.max(width, 2 * [...text].length),
    };
    cells.set(text, cell);
    this.#cellCount++;
    return cell;
  }

  /** Empties a full cache, which costs no more than some cells written again. */
  #clearIfFull(): void {
    if (this.#rows.size >= MAX_CACHED_ROWS) this.#rows.clear();
    if (this.#cellCount < MAX_CACHED_CELLS) return;
    this.#pools.clear();
    this.#poolsByStyle = new WeakMap();
    this.#cellCount = 0;
  }
}
