// Compositing: a frame's overlapping regions, flattened into lines of cells.
import type { Frame, Region } from '../rows.ts';
import { BLANK, blankLine, type Cell, type CellCache, CONTINUATION, type Line } from './cells.ts';

/** The lines whose rows are not the very same in both frames. */
export function changedLines(before: Frame, after: Frame): Set<number> {
  const changed = new Set<number>();
  for (let index = 0; index < Math.max(before.regions.length, after.regions.length); index++) {
    const [old, region] = [before.regions[index], after.regions[index]];
    const isInPlace = old && region && sameRect(old, region);
    if (isInPlace && old.rows === region.rows) continue;
    for (const { y, height } of [old, region].filter((either) => either !== undefined)) {
      for (let line = Math.max(0, y); line < Math.min(after.height, y + height); line++) {
        if (!isInPlace || old.rows[line - y] !== region.rows[line - y]) changed.add(line);
      }
    }
  }
  return changed;
}

const sameRect = (a: Region, b: Region): boolean =>
  a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;

/** The cells of one line of the screen, from every region that crosses it. */
export function composeLine(frame: Frame, y: number, cellCache: CellCache): Line {
  const line = blankLine(frame.width);
  for (const region of frame.regions) {
    const [left, right] = [Math.max(0, region.x), Math.min(frame.width, region.x + region.width)];
    if (y < region.y || y >= region.y + region.height || left >= right) continue;
    const row = region.rows[y - region.y];
    const cells = row ? cellCache.cells(row, right - region.x) : [];
    eraseCharacterAcross(line, left);
    eraseCharacterAcross(line, right);
    line.fill(BLANK, left, right);
    for (let x = left; x < region.x + cells.length; x++) line[x] = cells[x - region.x] ?? BLANK;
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
