import type { Item } from '../../../session/items.ts';
import { matchingText, patternFor } from '../../../session/search.ts';
import { chunkAt, type Entry, partCount, partRows } from '../entry.ts';
import type { Folds } from '../folds.ts';
import { compareSpots, type Direction, indexes, type Spot, startOf } from '../place.ts';
import { loadPage, type Sheet } from '../sheet.ts';
import { matchesIn } from './matches.ts';

export interface Quest {
  readonly query: string;
  /** The match must lie beyond this. */
  readonly from: Spot;
  readonly direction: Direction;
  readonly signal: AbortSignal;
}

/** Finds the next match, and opens the item that holds it. The server says which page is worth fetching. */
export async function findNext(sheet: Sheet, folds: Folds, quest: Quest): Promise<Spot | undefined> {
  const { query, from, direction, signal } = quest;
  let page: number | null = Math.min(from.page, sheet.pageCount - 1);
  while (page !== null && !signal.aborted) {
    const items = await loadPage(sheet.session, page);
    const spot = signal.aborted ? undefined : findOnPage(sheet, folds, page, items, quest);
    if (spot) return spot;
    page = await sheet.session.call('nextMatch', { query, beyond: page, direction });
  }
  return undefined;
}

function findOnPage(sheet: Sheet, folds: Folds, page: number, items: readonly Item[], quest: Quest): Spot | undefined {
  const { query, from, direction } = quest;
  const pattern = patternFor(query);
  const { peeked } = folds;
  for (const index of indexes(items.length, direction, page === from.page ? from.item : undefined)) {
    const item = items[index];
    const isHome = page === from.page && index === from.item;
    const holdsMatch = item && matchingText(item, pattern) !== undefined;
    // An open item may show more than it holds, such as the whole of a long result.
    if (!item || !(holdsMatch || folds.isOpen(item.id))) continue;
    if (holdsMatch) folds.peeked = item.id;
    const entry = sheet.entryAt(items, index);
    const start = startOf(page, index);
    const spot = entry && findInEntry(entry, start, sheet.width, quest);
    // A match in what is never drawn, such as Markdown's own marks, still leads to its item.
    if (spot || (holdsMatch && !isHome)) return spot ?? { ...start, part: 1 };
  }
  folds.peeked = peeked;
  return undefined;
}

function findInEntry(entry: Entry, start: Spot, width: number, { query, from, direction }: Quest): Spot | undefined {
  const pattern = patternFor(query);
  const isHome = start.page === from.page && start.item === from.item;
  for (const part of indexes(partCount(entry), direction, isHome ? from.part : undefined)) {
    if (chunkAt(entry, part)?.text.search(pattern) === -1) continue;
    const spots = matchesIn(partRows(entry, part, width), pattern)
      .map(({ row, column }) => ({ ...start, part, row, column }))
      .filter((spot) => compareSpots(spot, from) * direction > 0);
    if (spots.length > 0) return direction === 1 ? spots[0] : spots.at(-1);
  }
  return undefined;
}
