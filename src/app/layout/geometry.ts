// Geometry: the rectangles of a window's slots and dividers.
import type { Rect, Size } from '../../screen/rows.ts';
import type { Axis, Slot, Split, Tiling } from './tiling.ts';

/** A title, a few lines of transcript, a rule and a composer. */
export const SMALLEST_PANE: Size = { width: 24, height: 6 };
/** A bar with a space on each side. Stacked panes need none: the lower one's title parts them. */
export const DIVIDER_WIDTH = 3;

export type Direction = 'left' | 'right' | 'up' | 'down';

export interface PlacedSlot {
  readonly slot: Slot;
  readonly rect: Rect;
}

export interface PlacedSplit {
  readonly split: Split;
  readonly rect: Rect;
  /** What is dragged to resize it. */
  readonly divider: Rect;
}

export interface Geometry {
  readonly slots: readonly PlacedSlot[];
  /** Outermost first. */
  readonly splits: readonly PlacedSplit[];
}

function smallestSize(tiling: Tiling): Size {
  if (tiling.kind === 'slot') return SMALLEST_PANE;
  const [first, second] = [smallestSize(tiling.first), smallestSize(tiling.second)];
  if (tiling.axis === 'down')
    return { width: Math.max(first.width, second.width), height: first.height + second.height };
  return { width: first.width + DIVIDER_WIDTH + second.width, height: Math.max(first.height, second.height) };
}

export function fits(tiling: Tiling, room: Size): boolean {
  const { width, height } = smallestSize(tiling);
  return width <= room.width && height <= room.height;
}

export function geometryOf(tiling: Tiling, rect: Rect): Geometry {
  if (tiling.kind === 'slot') return { slots: [{ slot: tiling, rect }], splits: [] };
  const [firstRect, divider, secondRect] = divide(tiling, rect);
  const [first, second] = [geometryOf(tiling.first, firstRect), geometryOf(tiling.second, secondRect)];
  return {
    slots: [...first.slots, ...second.slots],
    splits: [{ split: tiling, rect, divider }, ...first.splits, ...second.splits],
  };
}

/** The ratio that puts a split's divider at this column or row. */
export function ratioAt({ split, rect }: PlacedSplit, position: number): number {
  const ratio = (position - (split.axis === 'across' ? rect.x : rect.y)) / roomOf(split.axis, rect);
  return Math.max(0, Math.min(1, ratio));
}

const roomOf = (axis: Axis, rect: Rect): number => (axis === 'across' ? rect.width - DIVIDER_WIDTH : rect.height);

function divide({ axis, ratio, first, second }: Split, rect: Rect): [Rect, Rect, Rect] {
  const side = axis === 'across' ? 'width' : 'height';
  const room = roomOf(axis, rect);
  const length = Math.max(
    smallestSize(first)[side],
    Math.min(Math.round(room * ratio), room - smallestSize(second)[side]),
  );
  if (axis === 'down') {
    const y = rect.y + length;
    return [
      { ...rect, height: length },
      { ...rect, y, height: 1 },
      { ...rect, y, height: room - length },
    ];
  }
  const x = rect.x + length;
  return [
    { ...rect, width: length },
    { ...rect, x, width: DIVIDER_WIDTH },
    { ...rect, x: x + DIVIDER_WIDTH, width: room - length },
  ];
}

export const axisOf = (direction: Direction): Axis =>
  direction === 'left' || direction === 'right' ? 'across' : 'down';

export const signOf = (direction: Direction): 1 | -1 => (direction === 'right' || direction === 'down' ? 1 : -1);

/** The nearest slot that way, going round at the edge as tmux does. */
export function neighbour(slots: readonly PlacedSlot[], from: Rect, direction: Direction): Slot | undefined {
  const [along, side, length] =
    axisOf(direction) === 'across' ? (['x', 'y', 'height'] as const) : (['y', 'x', 'width'] as const);
  const distance = ({ rect }: PlacedSlot): number => (rect[along] - from[along]) * signOf(direction);
  const inLine = slots
    .filter(({ rect }) => rect[side] < from[side] + from[length] && from[side] < rect[side] + rect[length])
    .toSorted((one, other) => distance(one) - distance(other));
  return (inLine.find((placed) => distance(placed) > 0) ?? inLine[0])?.slot;
}
