// Tiling: a window as a binary tree of splits, whose leaves are slots.
/** Names a pane, and is all that a layout keeps of it. */
export interface PaneRef {
  readonly kind: string;
  /** Tells the panes of one kind apart, as a session's key does. */
  readonly key: string;
  /** What the pane's `save` gave last. */
  readonly state?: unknown;
}

export const paneId = ({ kind, key }: PaneRef): string => `${kind}:${key}`;

export const isSamePane = (one: PaneRef | null, other: PaneRef): boolean =>
  one?.kind === other.kind && one.key === other.key;

export const SESSION_KIND = 'session';

export const sessionRef = ({ key }: { readonly key: string }): PaneRef => ({ kind: SESSION_KIND, key });

/** A part of a window. It holds a pane, or nothing. */
export interface Slot {
  readonly kind: 'slot';
  readonly id: number;
  readonly pane: PaneRef | null;
}

/** The key of the session whose own pane a slot holds. */
export const sessionKeyIn = ({ pane }: Slot): string | undefined =>
  pane?.kind === SESSION_KIND ? pane.key : undefined;

/** `across` puts its halves side by side, `down` one over the other. */
export type Axis = 'across' | 'down';

export interface Split {
  readonly kind: 'split';
  readonly axis: Axis;
  /** The first half's share of the room. */
  readonly ratio: number;
  readonly first: Tiling;
  readonly second: Tiling;
}

export type Tiling = Slot | Split;

export const ARRANGEMENTS = ['grid', 'across', 'down', 'main'] as const;
export type Arrangement = (typeof ARRANGEMENTS)[number];

export const slotsOf = (tiling: Tiling): Slot[] =>
  tiling.kind === 'slot' ? [tiling] : [...slotsOf(tiling.first), ...slotsOf(tiling.second)];

/** Replaces each slot. Where it gives nothing, the slot's neighbour takes its room. */
export function mapSlots(tiling: Tiling, change: (slot: Slot) => Tiling | undefined): Tiling | undefined {
  if (tiling.kind === 'slot') return change(tiling);
  const [first, second] = [mapSlots(tiling.first, change), mapSlots(tiling.second, change)];
  if (first === tiling.first && second === tiling.second) return tiling;
  return first && second ? { ...tiling, first, second } : (first ?? second);
}

export function withRatio(tiling: Tiling, split: Split, ratio: number): Tiling {
  if (tiling === split) return { ...split, ratio };
  if (tiling.kind === 'slot') return tiling;
  return { ...tiling, first: withRatio(tiling.first, split, ratio), second: withRatio(tiling.second, split, ratio) };
}

export function arrange([first, ...rest]: readonly [Slot, ...Slot[]], arrangement: Arrangement): Tiling {
  const slots = [first, ...rest];
  if (rest.length === 0) return first;
  if (arrangement === 'main') return evenly([first, evenly(rest, 'down')], 'across');
  if (arrangement !== 'grid') return evenly(slots, arrangement);
  const columns = Math.ceil(Math.sqrt(slots.length));
  const rows = Array.from({ length: Math.ceil(slots.length / columns) }, (_, row) =>
    slots.slice(row * columns, (row + 1) * columns),
  );
  return evenly(
    rows.map((row) => evenly(row, 'across')),
    'down',
  );
}

const evenly = (parts: readonly Tiling[], axis: Axis): Tiling =>
  parts.reduceRight((second, first, index) => ({
    kind: 'split',
    axis,
    ratio: 1 / (parts.length - index),
    first,
    second,
  }));
