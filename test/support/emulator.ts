import xterm from '@xterm/headless';
import stringWidth from 'string-width';

const COLORS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white', 'gray'];

/** A headless xterm that is read as a person would read it. Cells count from 0. */
export class Emulator {
  /** All that was ever written, escape codes included. */
  raw = '';
  title = '';
  bells = 0;

  constructor({ cols = 100, rows = 30 } = {}) {
    this.xterm = new xterm.Terminal({ cols, rows, allowProposedApi: true });
    this.xterm.unicode.register(MODERN_WIDTHS);
    this.xterm.unicode.activeVersion = MODERN_WIDTHS.version;
    this.xterm.onTitleChange((title) => {
      this.title = title;
    });
    this.xterm.onBell(() => this.bells++);
  }

  /** Resolves once the screen shows it. */
  write(data) {
    this.raw += data;
    return new Promise((resolve) => this.xterm.write(data, resolve));
  }

  lines() {
    return Array.from({ length: this.xterm.rows }, (_, y) => this.#line(y).translateToString(true).trimEnd());
  }

  screen() {
    return this.lines().join('\n');
  }

  /** The cell where the lowest match starts, if there is one. */
  find(pattern) {
    const indexIn = (line) => (typeof pattern === 'string' ? line.indexOf(pattern) : line.search(pattern));
    const lines = this.lines();
    const y = lines.findLastIndex((line) => indexIn(line) >= 0);
    return y < 0 ? undefined : { x: stringWidth(lines[y].slice(0, indexIn(lines[y]))), y };
  }

  /** The text and style of the cell at `{ x, y }`, or of the first cell of a match. */
  cell(where) {
    const { x, y } = isPoint(where) ? where : (this.find(where) ?? this.#missing(where));
    const cell = this.#line(y).getCell(x);
    return {
      text: cell.getChars(),
      color: cell.isFgDefault() ? undefined : (COLORS[cell.getFgColor()] ?? cell.getFgColor()),
      bold: Boolean(cell.isBold()),
      dim: Boolean(cell.isDim()),
      italic: Boolean(cell.isItalic()),
      underline: Boolean(cell.isUnderline()),
      inverse: Boolean(cell.isInverse()),
      strike: Boolean(cell.isStrikethrough()),
    };
  }

  get cursor() {
    const { cursorX, cursorY } = this.xterm.buffer.active;
    return { x: cursorX, y: cursorY };
  }

  /** What a program must put back before it leaves. */
  get modes() {
    const { mouseTrackingMode, bracketedPasteMode, sendFocusMode, wraparoundMode } = this.xterm.modes;
    return {
      alternateScreen: this.xterm.buffer.active.type === 'alternate',
      mouse: mouseTrackingMode !== 'none',
      bracketedPaste: bracketedPasteMode,
      focusReports: sendFocusMode,
      wrap: wraparoundMode,
      cursorVisible: this.raw.lastIndexOf('\x1b[?25h') >= this.raw.lastIndexOf('\x1b[?25l'),
    };
  }

  #line(y) {
    const buffer = this.xterm.buffer.active;
    return buffer.getLine(buffer.baseY + y);
  }

  #missing(pattern) {
    throw new Error(`The screen does not show ${pattern}:\n${this.screen()}`);
  }
}

export const isPoint = (where) => typeof where.x === 'number';

/** xterm's built-in table is Unicode 6, in which an emoji is one cell wide. */
const MODERN_WIDTHS = {
  version: 'modern',
  wcwidth: (codePoint) => (codePoint < 0x7f ? 1 : stringWidth(String.fromCodePoint(codePoint))),
  // xterm packs a character's properties as its width, shifted over a bit that joins it to the cell before.
  charProperties(codePoint, preceding) {
    const width = this.wcwidth(codePoint);
    const precedingWidth = (preceding >> 1) & 3;
    return width === 0 && precedingWidth > 0 ? (precedingWidth << 1) | 1 : width << 1;
  },
};
