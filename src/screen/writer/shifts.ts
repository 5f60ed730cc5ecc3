import { type Block, type Frame, type Row, rowText } from '../rows.ts';

/** A rectangle whose content moves up by `distance` lines, or down if that is negative. The ends are exclusive. */
export interface Shift {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
  readonly distance: number;
}

/** For each block whose rows have moved, the shift that explains the most text. These are guesses, yet to be costed. */
export function findShifts(before: Frame, after: Frame): Shift[] {
  return after.blocks.flatMap((block) => {
    const old = before.blocks.findLast((other) => sharesColumnsAndLines(other, block));
    const shift = old && old.rows !== block.rows ? likeliestShift(old, block, after) : undefined;
    return shift ? [shift] : [];
  });
}

const sharesColumnsAndLines = (a: Block, b: Block): boolean =>
  a.x === b.x && a.width === b.width && a.y < b.y + b.height && b.y < a.y + a.height;

function likeliestShift(old: Block, block: Block, frame: Frame): Shift | undefined {
  const [left, right] = [Math.max(0, block.x), Math.min(frame.width, block.x + block.width)];
  const origins = new Map<string, number[]>();
  for (const [y, text] of displacedText(old, block, frame)) origins.set(text, [...(origins.get(text) ?? []), y]);

  const votes = new Map<number, Shift & { weight: number }>();
  for (const [y, text] of displacedText(block, old, frame)) {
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

/** The visible lines of a block, by their place on the screen, that have text and another row in the other block. */
function displacedText(block: Block, other: Block, frame: Frame): [number, string][] {
  const lines: [number, string][] = [];
  for (let y = Math.max(0, block.y); y < Math.min(frame.height, block.y + block.height); y++) {
    const row = rowAt(block, y);
    const text = row && row !== rowAt(other, y) ? rowText(row) : '';
    if (text !== '') lines.push([y, text]);
  }
  return lines;
}

const rowAt = (block: Block, y: number): Row | undefined => block.rows[y - block.y];
