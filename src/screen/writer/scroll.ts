// Scroll detection: finds rows that only moved, and has the terminal scroll them where that saves bytes.
import { type Frame, type Region, type Row, rowText } from '../rows.ts';
import { BLANK, blankLine, CONTINUATION, type Line } from './cells.ts';
import { csi, type OutputBuffer } from './output-buffer.ts';
import { estimateBytes } from './paint.ts';

/** A rectangle whose content moves up by `distance` lines, or down if that is negative. The ends are exclusive. */
export interface Shift {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
  readonly distance: number;
}

/** For each region whose rows have moved, the shift that explains the most text. These are guesses, yet to be costed. */
export function findShifts(before: Frame, after: Frame): Shift[] {
  return after.regions.flatMap((region) => {
    const old = before.regions.findLast((other) => isSameColumnAndOverlaps(other, region));
    const shift = old && old.rows !== region.rows ? likeliestShift(old, region, after) : undefined;
    return shift ? [shift] : [];
  });
}

const isSameColumnAndOverlaps = (a: Region, b: Region): boolean =>
  a.x === b.x && a.width === b.width && a.y < b.y + b.height && b.y < a.y + a.height;

function likeliestShift(old: Region, region: Region, frame: Frame): Shift | undefined {
  const [left, right] = [Math.max(0, region.x), Math.min(frame.width, region.x + region.width)];
  const origins = new Map<string, number[]>();
  for (const [y, text] of displacedText(old, region, frame)) origins.set(text, [...(origins.get(text) ?? []), y]);

  const votes = new Map<number, Shift & { weight: number }>();
  for (const [y, text] of displacedText(region, old, frame)) {
    for (const origin of origins.get(text) ?? []) {
      const distance = origin - y;
      const { top = Math.min(y, origin), weight = 0 } = votes.get(distance) ?? {};
      votes.set(distance, {
        top,
        bottom: Math.max(y, origin) + 1,
        left,
        right,
        distance,
        weight: weight + text.length,
      });
    }
  }
  votes.delete(0);
  return left < right ? [...votes.values()].sort((a, b) => b.weight - a.weight)[0] : undefined;
}

/** The visible lines of a region, by their position on the screen, that have text and another row in the other region. */
function displacedText(region: Region, other: Region, frame: Frame): [number, string][] {
  const lines: [number, string][] = [];
  for (let y = Math.max(0, region.y); y < Math.min(frame.height, region.y + region.height); y++) {
    const row = rowAt(region, y);
    const text = row && row !== rowAt(other, y) ? rowText(row) : '';
    if (text !== '') lines.push([y, text]);
  }
  return lines;
}

const rowAt = (region: Region, y: number): Row | undefined => region.rows[y - region.y];

const SCROLL_BYTES = 20;
const MARGIN_BYTES = 24;

export interface ScrollContext {
  readonly shown: readonly Line[];
  readonly wanted: readonly Line[];
  readonly width: number;
  readonly hasMargins: boolean;
}

/**
 * The shift that saves the most bytes, if any saves some. A terminal without left and right margins scrolls whole
 * lines only, so there the panes beside a shift count against it, unless they move the same way.
 */
export function bestShift(shifts: readonly Shift[], context: ScrollContext): Shift | undefined {
  const wholeLines = shifts.map((shift) => ({ ...shift, left: 0, right: context.width }));
  const withinMargins = context.hasMargins ? shifts.filter((shift) => fitsMargins(shift, context.shown)) : [];
  const options = [...wholeLines, ...withinMargins].map((shift) => ({ shift, saved: bytesSaved(shift, context) }));
  return options.filter(({ saved }) => saved > 0).sort((a, b) => b.saved - a.saved)[0]?.shift;
}

/** Whether margins can hold a shift: two columns apart, and across no wide character, on which terminals differ. */
const fitsMargins = ({ top, bottom, left, right }: Shift, shown: readonly Line[]): boolean =>
  right - left > 1 &&
  shown.slice(top, bottom).every((line) => line[left] !== CONTINUATION && line[right] !== CONTINUATION);

function bytesSaved(shift: Shift, { shown, wanted, width }: ScrollContext): number {
  const { top, bottom, left, right } = shift;
  const blank = blankLine(width);
  let saved = -SCROLL_BYTES - (right - left < width ? MARGIN_BYTES : 0);
  for (let y = top; y < bottom; y++) {
    const line = wanted[y] ?? blank;
    saved += estimateBytes(shown[y] ?? blank, line, left, right);
    saved -= estimateBytes(lineShiftedTo(y, shift, shown) ?? blank, line, left, right);
  }
  return saved;
}

const lineShiftedTo = (y: number, { top, bottom, distance }: Shift, lines: readonly Line[]): Line | undefined =>
  y + distance >= top && y + distance < bottom ? lines[y + distance] : undefined;

/** Has the terminal make the shift, and returns the lines that it then shows. */
export function scroll(buffer: OutputBuffer, shift: Shift, { shown, width }: ScrollContext): Line[] {
  const { top, bottom, left, right, distance } = shift;
  const needsMargins = right - left < width;
  buffer.writeRaw(`\x1b[${top + 1};${bottom}r${needsMargins ? `\x1b[?69h\x1b[${left + 1};${right}s` : ''}`);
  buffer.moveTo({ x: left, y: top });
  // Deleting and inserting lines works on more terminals than the scroll commands do.
  buffer.erase(csi(Math.abs(distance), distance > 0 ? 'M' : 'L'));
  buffer.writeRaw(`${needsMargins ? '\x1b[s\x1b[?69l' : ''}\x1b[r`);

  return shown.map((line, y) => {
    if (y < top || y >= bottom) return line;
    const arriving = lineShiftedTo(y, shift, shown);
    return line.map((cell, x) => (x < left || x >= right ? cell : (arriving?.[x] ?? BLANK)));
  });
}
