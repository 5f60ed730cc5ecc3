import { type Brush, counted } from './brush.ts';
import { BLANK, blankLine, COVERED, type Line } from './cells.ts';
import { estimateBytes } from './paint.ts';
import type { Shift } from './shifts.ts';

const SCROLL_BYTES = 20;
const MARGIN_BYTES = 24;

export interface ScrollChoice {
  readonly shown: readonly Line[];
  readonly wanted: readonly Line[];
  readonly width: number;
  readonly hasMargins: boolean;
}

/**
 * The shift that saves the most bytes, if any saves some. A terminal without left and right margins scrolls whole
 * lines only, so there the panes beside a shift count against it, unless they move the same way.
 */
export function bestShift(shifts: readonly Shift[], choice: ScrollChoice): Shift | undefined {
  const wholeLines = shifts.map((shift) => ({ ...shift, left: 0, right: choice.width }));
  const withinMargins = choice.hasMargins ? shifts.filter((shift) => fitsMargins(shift, choice.shown)) : [];
  const options = [...wholeLines, ...withinMargins].map((shift) => ({ shift, saved: bytesSaved(shift, choice) }));
  return options.filter(({ saved }) => saved > 0).sort((a, b) => b.saved - a.saved)[0]?.shift;
}

/** Margins must be two columns apart, and terminals differ on a wide character that lies across one. */
const fitsMargins = ({ top, bottom, left, right }: Shift, shown: readonly Line[]): boolean =>
  right - left > 1 && shown.slice(top, bottom).every((line) => line[left] !== COVERED && line[right] !== COVERED);

function bytesSaved(shift: Shift, { shown, wanted, width }: ScrollChoice): number {
  const { top, bottom, left, right } = shift;
  const blank = blankLine(width);
  let saved = -SCROLL_BYTES - (right - left < width ? MARGIN_BYTES : 0);
  for (let y = top; y < bottom; y++) {
    const line = wanted[y] ?? blank;
    saved += estimateBytes(shown[y] ?? blank, line, left, right);
    saved -= estimateBytes(arrivingAt(y, shift, shown) ?? blank, line, left, right);
  }
  return saved;
}

const arrivingAt = (y: number, { top, bottom, distance }: Shift, lines: readonly Line[]): Line | undefined =>
  y + distance >= top && y + distance < bottom ? lines[y + distance] : undefined;

/** Has the terminal make the shift, and returns the lines that it then shows. */
export function scroll(brush: Brush, shift: Shift, { shown, width }: ScrollChoice): Line[] {
  const { top, bottom, left, right, distance } = shift;
  const needsMargins = right - left < width;
  brush.jump(`\x1b[${top + 1};${bottom}r${needsMargins ? `\x1b[?69h\x1b[${left + 1};${right}s` : ''}`);
  brush.moveTo({ x: left, y: top });
  // Deleting and inserting lines works on more terminals than the scroll commands do.
  brush.erase(counted(Math.abs(distance), distance > 0 ? 'M' : 'L'));
  brush.jump(`${needsMargins ? '\x1b[s\x1b[?69l' : ''}\x1b[r`);

  return shown.map((line, y) => {
    if (y < top || y >= bottom) return line;
    const arriving = arrivingAt(y, shift, shown);
    return line.map((cell, x) => (x < left || x >= right ? cell : (arriving?.[x] ?? BLANK)));
  });
}
