import { sourceOf } from '../../../../screen/text/spans.ts';
import { comparePlaces, END, indexOfPlace, type Line, type Place } from './place.ts';
import type { Sheet } from './sheet.ts';

/** Rows that stay in view when a page turns, for the eye to find its place by. */
const OVERLAP_ROWS = 2;

/** Which rows are in view. It follows the end until the user scrolls away, and then stays on the same words. */
export class Viewport {
  lines: readonly Line[] = [];
  height = 1;
  hasMoreBelow = false;
  /** Some of what should be in view is on a page that has not arrived. */
  isWaiting = false;
  /** While text is being selected the view stands still, even at the end. */
  isHeld = false;
  private isFollowing = true;
  private top: Place | undefined;
  /** Rows still to scroll once a page has arrived. */
  private owed = 0;
  /** How far into its part the top row starts. It outlasts resizes, so that many of them don't add up to a drift. */
  private depth: number | undefined;

  constructor(private readonly sheet: Sheet) {}

  resize(width: number, height: number): void {
    if (this.isFollowing && (width !== this.sheet.width || height !== this.height)) this.top = undefined;
    if (width !== this.sheet.width) this.rewrap(width);
    this.height = height;
    this.settle();
  }

  scroll(rows: number): void {
    if (this.isFollowing && rows > 0 && !this.isHeld) return;
    this.isFollowing = false;
    this.depth = undefined;
    this.owed += rows;
    this.settle();
  }

  scrollPages(pages: number): void {
    this.scroll(Math.sign(pages) * Math.max(1, Math.floor(Math.abs(pages) * (this.height - OVERLAP_ROWS))));
  }

  /** Stops following, so that what is about to grow in view grows downwards. */
  pin(): void {
    this.isFollowing = false;
  }

  /** Puts a place at the top, under `margin` rows of what comes before it. */
  jump(place: Place, margin = 0): void {
    this.top = place;
    this.owed = 0;
    this.scroll(-margin);
  }

  /** Brings a place into view, unless it is there already. */
  show(place: Place): void {
    this.pin();
    this.settle();
    const index = indexOfPlace(this.lines, place);
    if (index === -1 || (this.hasMoreBelow && index === this.height - 1)) this.jump(place, Math.floor(this.height / 3));
  }

  follow(): void {
    this.isFollowing = true;
    this.top = undefined;
    this.owed = 0;
    this.settle();
  }

  private settle(): void {
    if (!this.top || (this.isFollowing && !this.isHeld)) {
      this.showEnd();
      return;
    }
    // The top row may have been folded away, and then the nearest one above stands in for it.
    const [nearest] = this.sheet.take(this.top, -1, 1).lines;
    if (nearest?.place.page === this.top.page && nearest.place.item === this.top.item) this.top = nearest.place;
    if (this.owed !== 0) this.top = this.payScroll(this.top);
    const { lines, isWaiting } = this.sheet.take(this.top, 1, this.height + 1);
    this.isWaiting = isWaiting;
    this.hasMoreBelow = lines.length > this.height || isWaiting;
    this.lines = lines.slice(0, this.height);
    if (this.hasMoreBelow) return;
    this.isFollowing = true;
    this.showEnd();
  }

  private showEnd(): void {
    const { lines, isWaiting } = this.sheet.take(END, -1, this.height);
    this.lines = lines.reverse();
    this.isWaiting = isWaiting;
    this.hasMoreBelow = false;
    this.top = isWaiting ? undefined : this.lines[0]?.place;
    this.owed = 0;
    this.depth = undefined;
  }

  private payScroll(top: Place): Place {
    const direction = this.owed > 0 ? 1 : -1;
    const { lines, isWaiting } = this.sheet.take(top, direction, Math.abs(this.owed) + 1);
    this.owed = isWaiting ? this.owed - direction * Math.max(0, lines.length - 1) : 0;
    return lines.at(-1)?.place ?? top;
  }

  private rewrap(width: number): void {
    const { top } = this;
    if (top) this.depth ??= this.depthsIn(top)[top.row];
    this.sheet.width = width;
    const { depth } = this;
    if (!top || depth === undefined) return;
    const row = this.depthsIn(top).findLastIndex((start) => start <= depth);
    this.top = { ...top, row: Math.max(0, row) };
  }

  /** For each row of a part, the printed characters before it: a measure that wrapping does not change. */
  private depthsIn(place: Place): number[] {
    const first = { ...place, row: 0 };
    const depths: number[] = [];
    let depth = 0;
    for (const line of this.sheet.linesOn(place.page, this.sheet.session.page(place.page) ?? [], first, 1)) {
      if (comparePlaces({ ...line.place, row: 0 }, first) !== 0) break;
      depths.push(depth);
      // An empty line counts too, or it could not be told from the row after it.
      depth += sourceOf(line.row).replace(/\s/g, '').length || Number(line.row.joiner === undefined);
    }
    return depths;
  }
}
