// The row writer: a diffing renderer from frames to escape sequences.
import { contains, type Frame } from './rows.ts';
import { blankLine, CellCache, type Line } from './writer/cells.ts';
import { changedLines, composeLine } from './writer/compose.ts';
import { OutputBuffer } from './writer/output-buffer.ts';
import { moveCursor, paintLine } from './writer/paint.ts';
import { bestShift, findShifts, type Shift, scroll } from './writer/scroll.ts';

const CLEAR = '\x1b[m\x1b[r\x1b[2J';
const [SHOW_CURSOR, HIDE_CURSOR] = ['\x1b[?25h', '\x1b[?25l'];
/** Output shorter than this reaches a terminal in one piece, so it cannot tear. */
const TEARING_LENGTH = 1000;

interface Screen {
  readonly buffer: OutputBuffer;
  frame: Frame;
  lines: readonly Line[];
  showsCursor?: boolean;
}

/** Turns each frame into the bytes that change the one before into it. The terminal must have wrapping off. */
export class Writer {
  /** Whether the terminal has said that it can scroll between left and right margins. */
  hasMargins = false;
  readonly #cellCache: CellCache;
  #screen: Screen | undefined;

  constructor({ color }: { readonly color: boolean }) {
    this.#cellCache = new CellCache(color);
  }

  render(frame: Frame): string {
    const screen = this.#screenFor(frame);
    const changed = changedLines(screen.frame, frame);
    const wanted = screen.lines.map((line, y) => (changed.has(y) ? composeLine(frame, y, this.#cellCache) : line));
    if (changed.size > 1) this.#scroll(screen, wanted, findShifts(screen.frame, frame));
    for (const [y, line] of wanted.entries()) {
      const shown = screen.lines[y] ?? line;
      if (shown !== line) paintLine(screen.buffer, y, shown, line);
    }
    screen.frame = frame;
    screen.lines = wanted;
    const visibility = placeCursor(screen);
    const output = screen.buffer.take() + visibility;
    return output.length < TEARING_LENGTH ? output : `\x1b[?2026h${output}\x1b[?2026l`;
  }

  /** Forgets what the terminal shows, so that the next frame is drawn whole. */
  reset(): void {
    this.#screen = undefined;
  }

  #screenFor({ width, height }: Frame): Screen {
    if (this.#screen?.frame.width === width && this.#screen.frame.height === height) return this.#screen;
    const lines = new Array<Line>(height).fill(blankLine(width));
    this.#screen = { buffer: new OutputBuffer(width), frame: { width, height, regions: [] }, lines };
    this.#screen.buffer.writeRaw(CLEAR);
    return this.#screen;
  }

  #scroll(screen: Screen, wanted: readonly Line[], shifts: readonly Shift[]): void {
    for (let round = 0; round < shifts.length; round++) {
      const context = { shown: screen.lines, wanted, width: screen.frame.width, hasMargins: this.hasMargins };
      const shift = bestShift(shifts, context);
      if (!shift) return;
      screen.lines = scroll(screen.buffer, shift, context);
    }
  }
}

/** Moves the cursor to the caret, and returns what shows or hides it. */
function placeCursor(screen: Screen): string {
  const { cursor, width, height } = screen.frame;
  const isShown = cursor !== undefined && contains({ x: 0, y: 0, width, height }, cursor);
  if (isShown) moveCursor(screen.buffer, cursor, screen.lines[cursor.y] ?? []);
  if (isShown === screen.showsCursor) return '';
  screen.showsCursor = isShown;
  return isShown ? SHOW_CURSOR : HIDE_CURSOR;
}
