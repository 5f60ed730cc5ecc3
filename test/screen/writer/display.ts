import { Writer } from '../../../src/screen/writer.ts';
import { Emulator } from '../../support/emulator.ts';

/** A writer with a headless xterm at its other end. */
export class Display extends Emulator {
  constructor(width, height, { color = true, margins = false } = {}) {
    super({ cols: Math.max(2, width), rows: height });
    this.size = { width, height };
    this.writer = new Writer({ color });
    this.writer.hasMargins = margins;
    this.write('\x1b[?7l');
    if (margins) addMargins(this.xterm);
  }

  /** Returns the bytes that it took. */
  async show(regions, cursor) {
    const output = this.writer.render({ ...this.size, regions, cursor });
    await this.write(output);
    return output;
  }
}

/** Headless xterm has no left and right margins, so this moves the cells as DEC's manual says. */
function addMargins(xterm) {
  let margins: number[] = [];
  xterm.parser.registerCsiHandler({ final: 's' }, (parameters) => {
    margins = parameters.length === 2 ? parameters : [];
    return true;
  });
  for (const [final, direction] of Object.entries({ M: 1, L: -1 })) {
    xterm.parser.registerCsiHandler({ final }, ([count]) => {
      if (margins.length > 0) moveCells(xterm, margins[0] - 1, margins[1], direction * (count || 1));
      return margins.length > 0;
    });
  }
}

function moveCells(xterm, left, right, distance) {
  const [{ buffer }, cell] = [xterm._core, xterm.buffer.active.getNullCell()];
  if (buffer.x < left || buffer.x >= right) return;
  const lines = Array.from({ length: buffer.scrollBottom + 1 - buffer.y }, (_, y) =>
    buffer.lines.get(buffer.ybase + buffer.y + y),
  );
  const before = lines.map((line) => line.clone());
  for (const [y, line] of lines.entries()) {
    const source = before[y + distance] ?? buffer.getBlankLine();
    for (let x = left; x < right; x++) line.setCell(x, source.loadCell(x, cell));
  }
}
