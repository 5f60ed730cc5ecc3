// The line diff: writes only the cells that changed.
import type { Point } from '../rows.ts';
import { BLANK, CONTINUATION, type Line } from './cells.ts';
import { csi, type OutputBuffer } from './output-buffer.ts';

const ERASE_TO_END = '\x1b[K';
const MOVE_BYTES = 4;
/** Erasing leaves the cursor where it was, so it takes a move as well. */
const ERASE_BYTES = 2 * MOVE_BYTES + 1;

/** Turns the line that the terminal shows into the wanted one. */
export function paintLine(buffer: OutputBuffer, y: number, shown: Line, wanted: Line): void {
  // Cells before this one may have been overwritten by a character that the terminal drew wider.
  let trustedFrom = 0;
  const isStale = (x: number): boolean => x < trustedFrom || shown[x] !== wanted[x];
  for (let x = 0; x < wanted.length; x++) {
    const cell = wanted[x] ?? BLANK;
    if (cell === CONTINUATION || !isStale(x)) continue;
    moveCursor(buffer, { x, y }, wanted);
    if (cell === BLANK) x = paintBlanks(buffer, x, wanted, isStale) - 1;
    else buffer.print(cell);
    if (cell.maxWidth) trustedFrom = Math.max(trustedFrom, x + cell.maxWidth);
  }
}

/** Moves the cursor. A short gap is printed again, which takes fewer bytes than a move. */
export function moveCursor(buffer: OutputBuffer, point: Point, line: Line): void {
  const distance = buffer.distanceTo(point);
  if (distance === 0) return;
  const gap = distance !== undefined && distance < MOVE_BYTES ? line.slice(point.x - distance, point.x) : [];
  if (gap.every((cell) => cell.width === 1 && cell.text < '\x80' && !cell.maxWidth && buffer.hasStyleFor(cell))) {
    for (const cell of gap) buffer.print(cell);
  }
  buffer.moveTo(point);
}

/** Returns the column after the run of blanks that starts here. */
function paintBlanks(buffer: OutputBuffer, start: number, wanted: Line, isStale: (x: number) => boolean): number {
  let [end, count] = [start, 0];
  for (; wanted[end] === BLANK; end++) if (isStale(end)) count = end + 1 - start;
  if (end === wanted.length && count >= ERASE_TO_END.length) buffer.erase(ERASE_TO_END);
  else if (count > (start + count === end ? ERASE_BYTES : MOVE_BYTES)) buffer.erase(csi(count, 'X'));
  else for (let printed = 0; printed < count; printed++) buffer.print(BLANK);
  return end;
}

/** About how many bytes `paintLine` would take over some columns, at a fraction of its time. */
export function estimateBytes(shown: Line, wanted: Line, left: number, right: number): number {
  if (shown === wanted) return 0;
  let [bytes, skipped, blanks] = [0, MOVE_BYTES, 0];
  for (let x = left; x < right; x++) {
    blanks = wanted[x] === BLANK ? blanks + 1 : 0;
    if (shown[x] === wanted[x]) {
      skipped++;
    } else {
      if (blanks <= ERASE_BYTES) bytes += 1 + Math.min(skipped, MOVE_BYTES);
      skipped = 0;
    }
  }
  return bytes;
}
