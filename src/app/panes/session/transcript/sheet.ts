import type { Item } from '../../../../session/items.ts';
import type { Session } from '../../../model/session.ts';
import { type Entry, partCount, partRows } from './entry.ts';
import type { Entries } from './items/entries.ts';
import { comparePlaces, type Direction, indexes, type Line, type Place } from './place.ts';

export interface Stretch {
  readonly lines: Line[];
  /** It stops short at a page that is still on its way. */
  readonly isWaiting: boolean;
}

/** The whole transcript as rows, of which only those that are asked for are ever made. */
export class Sheet {
  width = 80;

  constructor(
    readonly session: Session,
    readonly entries: Entries,
  ) {}

  get pageCount(): number {
    return (this.session.state?.page ?? 0) + 1;
  }

  /** Up to `count` lines in the order met, starting at a place or at the nearest one beyond it. */
  take(from: Place, direction: Direction, count: number): Stretch {
    const lines: Line[] = [];
    for (const page of indexes(this.pageCount, direction, from.page)) {
      const items = this.session.page(page);
      if (!items) return { lines, isWaiting: true };
      for (const line of this.linesOn(page, items, from, direction))
        if (lines.push(line) >= count) return { lines, isWaiting: false };
    }
    return { lines, isWaiting: false };
  }

  /** The next line in a direction, unless the transcript ends there or its page is still on its way. */
  beside(place: Place, direction: Direction): Line | undefined {
    return this.take(place, direction, 2).lines.find((line) => comparePlaces(line.place, place) !== 0);
  }

  *linesOn(page: number, items: readonly Item[], from: Place, direction: Direction): Generator<Line> {
    const tail = this.tailOf(page);
    const onPage = page === from.page;
    for (const item of indexes(items.length + tail.length, direction, onPage ? from.item : undefined)) {
      const entry = this.entryAt(items, item) ?? tail[item - items.length];
      if (!entry) continue;
      const inItem = onPage && item === from.item;
      for (const part of indexes(partCount(entry), direction, inItem ? from.part : undefined)) {
        const rows = page + item + part === 0 ? [] : partRows(entry, part, this.width);
        for (const index of indexes(rows.length, direction, inItem && part === from.part ? from.row : undefined)) {
          const row = rows[index];
          if (row) yield { place: { page, item, part, row: index }, row };
        }
      }
    }
  }

  /** Also for what follows the last page's items. */
  entryOn(page: number, items: readonly Item[], index: number): Entry | undefined {
    return this.entryAt(items, index) ?? this.tailOf(page)[index - items.length];
  }

  entryAt(items: readonly Item[], index: number): Entry | undefined {
    const item = items[index];
    return item && this.entries.of(item, items[index - 1], this.width);
  }

  private tailOf(page: number): Entry[] {
    return page === this.pageCount - 1 ? this.entries.tail(this.width) : [];
  }
}

/** A page's items, for work that can wait for them. */
export const loadPage = async (session: Session, page: number): Promise<readonly Item[]> =>
  session.page(page) ?? (await session.call('page', { page }));
