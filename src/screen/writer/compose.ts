// Compositing: a frame's overlapping regions, flattened into lines of cells.
import type { Block, Frame } from '../rows.ts';
import { BLANK, blankLine, type Cell, type CellCache, CONTINUATION, type Line } from './cells.ts';

/** The lines whose rows are not the very same in both frames. */
export function changedLines(before: Frame, after: Frame): Set<number> {
  const changed = new Set<number>();
  for (let index = 0; index < Math.max(before.blocks.length, after.blocks.length); index++) {
    const [old, block] = [before.blocks[index], after.blocks[index]];
    const isInPlace = old && block && sameRect(old, block);
    if (isInPlace && old.rows === block.rows) continue;
    for (const { y, height } of [old, block].filter((either) => either !== undefined)) {
      for (let line = Math.max(0, y); line < Math.min(after.height, y + height); line++) {
        if (!isInPlace || old.rows[line - y] !== block.rows[line - y]) changed.add(line);
      }
    }
  }
  return changed;
}

const sameRect = (a: Block, b: Block): boolean =>
  a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

/** The cells of one line of the screen, from every block that crosses it. */
export function composeLine(frame: Frame, y: number, cellCache: CellCache): Line {
  const line = blankLine(frame.width);
  for (const block of frame.blocks) {
    const [left, right] = [Math.max(0, block.x), Math.min(frame.width, block.x + block.width)];
    if (y < block.y || y >= block.y + block.height || left >= right) continue;
    const row = block.rows[y - block.y];
    const cells = row ? cellCache.cells(row, right - block.x) : [];
    eraseCharacterAcross(line, left);
    eraseCharacterAcross(line, right);
    line.fill(BLANK, left, right);
    for (let x = left; x < block.x + cells.length; x++) line[x] = cells[x - block.x] ?? BLANK;
    eraseCharacterAcross(line, left);
  }
  return line;
}

/** Blanks a wide character that lies across an edge, since half of one cannot be shown. */
function eraseCharacterAcross(line: Cell[], edge: number): void {
  if (line[edge] !== CONTINUATION) return;
  let [start, end] = [edge, edge];
  while (start > 0 && line[start] === CONTINUATION) start--;
  while (line[end] === CONTINUATION) end++;
  line.fill(BLANK, start, end);
}
