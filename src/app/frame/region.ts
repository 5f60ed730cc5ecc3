// Regions, the rectangles that a frame is made of, and the rules and bars between them.
import type { MouseInput } from '../../screen/input/events.ts';
import type { Point, Rect, Row, Region as ScreenRegion, View } from '../../screen/rows.ts';
import { LruCache } from '../../screen/text/lru-cache.ts';
import { DIM } from '../../screen/text/spans.ts';

/** A block of the frame, with what the mouse does there. */
export interface Region extends ScreenRegion {
  /** The same from frame to frame. */
  readonly name: string;
  onPress?(): void;
  /** With the point relative to the region. Returning true keeps a release from clicking a row's target. */
  mouse?(input: MouseInput): boolean;
  /** Lays out what has changed here ahead of the next frame, which then finds it cached. */
  prepare?(): void;
  /** Set where typing goes: draws this region alone again. */
  echo?(): View;
}

export interface Drawing {
  readonly regions: readonly Region[];
  readonly cursor?: Point;
}

export const cursorIn = ({ x, y }: Rect, { cursor }: View): Point | undefined =>
  cursor && { x: x + cursor.x, y: y + cursor.y };

/** The drawing of a pane that is one view and nothing more. */
export const drawingOf = (rect: Rect, view: View): Drawing => ({
  regions: [{ ...rect, name: 'body', rows: view.rows }],
  cursor: cursorIn(rect, view),
});

/** A region that the mouse does nothing in. */
export const inert = (region: Region): Region => ({
  ...region,
  mouse: undefined,
  rows: region.rows.map(({ spans }) => ({ spans })),
});

/** A drawing with just the typing brought up to date, unless that has moved other regions. */
export function withEcho({ regions }: Drawing): Drawing | undefined {
  const index = regions.findIndex(({ echo }) => echo);
  const region = regions[index];
  const view = region?.echo?.();
  if (!region || !view?.cursor || view.rows.length !== region.height) return undefined;
  return { regions: regions.with(index, { ...region, rows: view.rows }), cursor: cursorIn(region, view) };
}

const lines = new LruCache<string, readonly Row[]>(32);

export function ruleRows(width: number, label?: string): readonly Row[] {
  const rule = '─'.repeat(width);
  if (!label) return dimRows(rule, 1);
  return lines.get(`${label} ${width}`, () => {
    const words = { text: ` ${label} `, style: { bold: true } };
    return [{ spans: [{ text: '─', style: DIM }, words, { text: rule.slice(words.text.length + 1), style: DIM }] }];
  });
}

export const barRows = (height: number): readonly Row[] => dimRows(' │ ', height);

const dimRows = (text: string, count: number): readonly Row[] =>
  lines.get(`${count}${text}`, () => Array<Row>(count).fill({ spans: [{ text, style: DIM }] }));
