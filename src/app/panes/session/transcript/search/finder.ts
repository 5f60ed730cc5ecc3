import type { Result } from '../../../../../server/contract.ts';
import { hasLongResult, matchingText, patternFor } from '../../../../../session/search.ts';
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

/** A page to look on, and the calls there whose match lies past the stored start of their result. */
type Lead = Result<'nextMatch'>;

/** Finds the next match, and opens the item that holds it. The server says which pages are worth fetching. */
export async function findNext(sheet: Sheet, folds: Folds, quest: Quest): Promise<Spot | undefined> {
  const { query, from, direction, signal } = quest;
  const ask = (page: number): Promise<Lead> => sheet.session.call('nextMatch', { query, from: page, direction });
  const page = Math.min(from.page, sheet.pageCount - 1);
  // Most steps stay on one page, and need not wait for a distant server.
  const isAllHere = !(await loadPage(sheet.session, page)).some(hasLongResult);
  let lead = isAllHere ? { page, inLongResults: [] } : await ask(page);
  while (lead && !signal.aborted) {
    const spot = await findOnPage(sheet, folds, lead, quest);
    if (spot || signal.aborted) return spot;
    lead = await ask(lead.page + direction);
  }
  return undefined;
}

async function findOnPage(
  sheet: Sheet,
  folds: Folds,
  lead: NonNullable<Lead>,
  quest: Quest,
): Promise<Spot | undefined> {
  const { query, from, direction, signal } = quest;
  const { page, inLongResults } = lead;
  const items = await loadPage(sheet.session, page);
  const pattern = patternFor(query);
  for (const index of indexes(items.length, direction, page === from.page ? from.item : undefined)) {
    const item = items[index];
    if (!item) continue;
    if (item.kind === 'tool' && inLongResults.includes(item.id)) await sheet.entries.fullResults.fetch(item);
    else if (matchingText(item, pattern) === undefined) continue;
    if (signal.aborted) return undefined;
    const { peeked } = folds;
    folds.peeked = item.id;
    const entry = sheet.entryAt(items, index);
    const start = startOf(page, index);
    const spot = entry && findInEntry(entry, start, sheet.width, quest);
    // A match in what is never drawn, such as Markdown's own marks, still leads to its item.
    if (spot || !isInItem(from, start)) return spot ?? { ...start, part: 1 };
    folds.peeked = peeked;
  }
  return undefined;
}

const isInItem = (spot: Spot, start: Spot): boolean => spot.page === start.page && spot.item === start.item;

function findInEntry(entry: Entry, start: Spot, width: number, { query, from, direction }: Quest): Spot | undefined {
  const pattern = patternFor(query);
  for (const part of indexes(partCount(entry), direction, isInItem(from, start) ? from.part : undefined)) {
    if (chunkAt(entry, part)?.text.search(pattern) === -1) continue;
    const spots = matchesIn(partRows(entry, part, width), pattern)
      .map(({ row, column }) => ({ ...start, part, row, column }))
      .filter((spot) => compareSpots(spot, from) * direction > 0);
    if (spots.length > 0) return direction === 1 ? spots[0] : spots.at(-1);
  }
  return undefined;
}
