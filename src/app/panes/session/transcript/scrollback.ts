// The scrollback: a transcript's rows, laid out on demand from any position.
import type { Item } from '../../../../session/items.ts';
import type { Session } from '../../../model/session.ts';
import type { ItemViews } from './items/item-views.ts';
import { type ItemView, partCount, partRows } from './items/item-views.ts';
import { comparePositions, type Direction, indexes, type Line, type Position } from './position.ts';

export interface LineRange {
  readonly lines: Line[];
  /** It stops short at a page that is still on its way. */
  readonly isWaiting: boolean;
}

/** The whole transcript as rows, of which only those that are asked for are ever made. */
export class Scrollback {
  width = 80;

  constructor(
    readonly session: Session,
    readonly views: ItemViews,
  ) {}

  get pageCount(): number {
    return (this.session.state?.page ?? 0) + 1;
  }

  /** Up to `count` lines in the order met, starting at a position or at the nearest one beyond it. */
  take(from: Position, direction: Direction, count: number): LineRange {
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
  beside(position: Position, direction: Direction): Line | undefined {
    return this.take(position, direction, 2).lines.find((line) => comparePositions(line.position, position) !== 0);
  }

  *linesOn(page: number, items: readonly Item[], from: Position, direction: Direction): Generator<Line> {
    const tail = this.tailOf(page);
    const onPage = page === from.page;
    for (const item of indexes(items.length + tail.length, direction, onPage ? from.item : undefined)) {
      const view = this.viewAt(items, item) ?? tail[item - items.length];
      if (!view) continue;
      const inItem = onPage && item === from.item;
      for (const part of indexes(partCount(view), direction, inItem ? from.part : undefined)) {
        const rows = page + item + part === 0 ? [] : partRows(view, part, this.width);
        for (const index of indexes(rows.length, direction, inItem && part === from.part ? from.row : undefined)) {
          const row = rows[index];
          if (row) yield { position: { page, item, part, row: index }, row };
        }
      }
    }
  }

  /** Also for what follows the last page's items. */
  viewOn(page: number, items: readonly Item[], index: number): ItemView | undefined {
    return this.viewAt(items, index) ?? this.tailOf(page)[index - items.length];
  }

  viewAt(items: readonly Item[], index: number): ItemView | undefined {
    const item = items[index];
    return item && this.views.of(item, items[index - 1], this.width);
  }

  private tailOf(page: number): ItemView[] {
    return page === this.pageCount - 1 ? this.views.tail(this.width) : [];
  }
}
