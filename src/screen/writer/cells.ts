import { printable } from '../../text/printable.ts';
import { clip, graphemes, hasAgreedWidth, textWidth } from '../measure.ts';
import type { Row, Style } from '../rows.ts';
import { type Pen, PLAIN, penKey, toPen } from './pen.ts';

export interface Cell {
  readonly text: string;
  readonly width: number;
  readonly pen: Pen;
  /** Set where terminals disagree on the width: the most cells that any of them gives it. */
  readonly widest?: number;
}

/** One cell for each column of the screen. */
export type Line = readonly Cell[];

export const BLANK: Cell = { text: ' ', width: 1, pen: PLAIN };
/** A column that the wide character before it reaches into. */
export const COVERED: Cell = { text: '', width: 0, pen: PLAIN };

export const blankLine = (width: number): Cell[] => new Array<Cell>(width).fill(BLANK);

const NO_STYLE: Style = {};
const MOST_CACHED_ROWS = 1000;
const MOST_CACHED_CELLS = 20_000;

interface Font {
  readonly pen: Pen;
  readonly cells: Map<string, Cell>;
}

/** Turns rows into cells. Equal cells are one object, so that lines compare by identity. */
export class Typesetter {
  readonly #hasColor: boolean;
  readonly #rows = new Map<Row, { readonly width: number; readonly cells: Line }>();
  readonly #fonts = new Map<string, Font>();
  #fontsByStyle = new WeakMap<Style, Font>();
  #cellCount = 0;

  constructor(hasColor: boolean) {
    this.#hasColor = hasColor;
  }

  /** At most `width` cells. */
  cells(row: Row, width: number): Line {
    const cached = this.#rows.get(row);
    if (cached?.width === width) return cached.cells;
    this.#forgetIfFull();
    const cells = this.#set(row, width);
    this.#rows.set(row, { width, cells });
    return cells;
  }

  #set(row: Row, width: number): Line {
    const cells: Cell[] = [];
    for (const { text, style } of row.spans) {
      const font = this.#font(style ?? NO_STYLE);
      const whole = printable(text).replace(/[\t\n]/g, ' ');
      const fitting = clip(whole, width - cells.length);
      for (const grapheme of graphemes(fitting)) {
        const cell = font.cells.get(grapheme) ?? this.#addCell(font, grapheme);
        for (let column = 0; column < cell.width; column++) cells.push(column === 0 ? cell : COVERED);
      }
      if (fitting.length < whole.length) break;
    }
    return cells;
  }

  #font(style: Style): Font {
    const known = this.#fontsByStyle.get(style);
    if (known) return known;
    const pen = toPen(style, this.#hasColor);
    const key = penKey(pen);
    const font = this.#fonts.get(key) ?? { pen, cells: new Map(pen.marksSpaces ? [] : [[' ', BLANK]]) };
    this.#fonts.set(key, font);
    this.#fontsByStyle.set(style, font);
    return font;
  }

  #addCell({ pen, cells }: Font, text: string): Cell {
    const width = textWidth(text);
    const cell = { text, width, pen, widest: hasAgreedWidth(text) ? undefined : Math.max(width, 2 * [...text].length) };
    cells.set(text, cell);
    this.#cellCount++;
    return cell;
  }

  /** Forgetting costs no more than some cells written again. */
  #forgetIfFull(): void {
    if (this.#rows.size >= MOST_CACHED_ROWS) this.#rows.clear();
    if (this.#cellCount < MOST_CACHED_CELLS) return;
    this.#fonts.clear();
    this.#fontsByStyle = new WeakMap();
    this.#cellCount = 0;
  }
}
