// The writer's output buffer, with the shortest cursor moves.
import type { Point } from '../rows.ts';
import { type CellStyle, PLAIN, styleChange } from './cell-style.ts';
import { BLANK, type Cell } from './cells.ts';

/** A control sequence with a count, which is left out when it is the default. */
export const csi = (count: number, final: string): string => `\x1b[${count === 1 ? '' : count}${final}`;

/** Collects output, and tracks the terminal's cursor and style so as to spend no byte on what already holds. */
export class OutputBuffer {
  #output = '';
  #style = PLAIN;
  #x: number | undefined;
  #y: number | undefined;
  readonly #width: number;

  constructor(width: number) {
    this.#width = width;
  }

  take(): string {
    // A link left open would take in whatever else is written to the terminal.
    if (this.#style.link) this.#setStyle(PLAIN);
    const output = this.#output;
    this.#output = '';
    return output;
  }

  moveTo({ x, y }: Point): void {
    if (x === this.#x && y === this.#y) return;
    const absolute = x === 0 ? csi(y + 1, 'H') : `\x1b[${y + 1};${x + 1}H`;
    const relative = this.#y === undefined ? absolute : relativeMove({ x: this.#x, y: this.#y }, { x, y });
    this.#output += shorter(absolute, relative);
    this.#x = x;
    this.#y = y;
  }

  print(cell: Cell): void {
    // A terminal that draws it narrower would leave the old text showing beside it.
    if (cell.maxWidth && cell.width > 1) this.erase(csi(cell.width, 'X'));
    if (!this.hasStyleFor(cell)) this.#setStyle(cell.style);
    this.#output += cell.text;
    const next = this.#x === undefined || cell.maxWidth ? this.#width : this.#x + cell.width;
    this.#x = next < this.#width ? next : undefined;
  }

  hasStyleFor(cell: Cell): boolean {
    return cell === BLANK ? !this.#style.showsOnSpaces : cell.style === this.#style;
  }

  /** How far the cursor is to the left of a point on its own line. */
  distanceTo({ x, y }: Point): number | undefined {
    return y === this.#y && this.#x !== undefined && this.#x <= x ? x - this.#x : undefined;
  }

  /** Sends a sequence that blanks cells, which some terminals do in the current style. */
  erase(sequence: string): void {
    if (this.#style.showsOnSpaces) this.#setStyle(PLAIN);
    this.#output += sequence;
  }

  /** Sends a sequence after which the cursor may be anywhere. */
  writeRaw(sequence: string): void {
    this.#output += sequence;
    this.#x = undefined;
    this.#y = undefined;
  }

  #setStyle(style: CellStyle): void {
    this.#output += styleChange(this.#style, style);
    this.#style = style;
  }
}

function relativeMove(from: { x: number | undefined; y: number }, to: Point): string {
  const down = to.y - from.y;
  if (down === 1 && to.x === 0) return '\r\n';
  const vertical = down === 0 ? '' : csi(Math.abs(down), down > 0 ? 'B' : 'A');
  return vertical + horizontalMove(from.x, to.x);
}

function horizontalMove(from: number | undefined, to: number): string {
  if (from === to) return '';
  const absolute = to === 0 ? '\r' : csi(to + 1, 'G');
  if (from === undefined) return absolute;
  if (to === from - 1) return '\b';
  return shorter(absolute, csi(Math.abs(to - from), to > from ? 'C' : 'D'));
}

const shorter = (a: string, b: string): string => (b.length < a.length ? b : a);
