// The viewport: a transcript's scroll position.
import { sourceOf } from '../../../../screen/text/spans.ts';
import { comparePositions, END, indexOfPosition, type Line, type Position } from './position.ts';
import type { Scrollback } from './scrollback.ts';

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
  private top: Position | undefined;
  /** Rows still to scroll once a page has arrived. */
  private pendingScroll = 0;
  /** How far into its part the top row starts. It outlasts resizes, so that many of them don't add up to a drift. */
  private depth: number | undefined;

  constructor(private readonly scrollback: Scrollback) {}

  resize(width: number, height: number): void {
    if (this.isFollowing && (width !== this.scrollback.width || height !== this.height)) this.top = undefined;
    if (width !== this.scrollback.width) this.rewrap(width);
    this.height = height;
    this.layOut();
  }

  scroll(rows: number): void {
    if (this.isFollowing && rows > 0 && !this.isHeld) return;
    this.isFollowing = false;
    this.depth = undefined;
    this.pendingScroll += rows;
    this.layOut();
  }

  scrollPages(pages: number): void {
    this.scroll(Math.sign(pages) * Math.max(1, Math.floor(Math.abs(pages) * (this.height - OVERLAP_ROWS))));
  }

  /** Stops following, so that what is about to grow in view grows downwards. */
  pin(): void {
    this.isFollowing = false;
  }

  /** Puts a position at the top, under `margin` rows of what comes before it. */
  jump(position: Position, margin = 0): void {
    this.top = position;
    this.pendingScroll = 0;
    this.scroll(-margin);
  }

  /** Puts a position at the top of the next frame, whatever size that has. */
  startAt(position: Position): void {
    this.top = position;
    this.isFollowing = false;
    this.pendingScroll = 0;
    this.depth = undefined;
  }

  /** Brings a position into view, unless it is there already. */
  show(position: Position): void {
    this.pin();
    this.layOut();
    const index = indexOfPosition(this.lines, position);
    if (index === -1 || (this.hasMoreBelow && index === this.height - 1))
      this.jump(position, Math.floor(this.height / 3));
  }

  follow(): void {
    this.isFollowing = true;
    this.top = undefined;
    this.pendingScroll = 0;
    this.layOut();
  }

  private layOut(): void {
    if (!this.top || (this.isFollowing && !this.isHeld)) {
      this.showEnd();
      return;
    }
    // The top row may have been folded away, and then the nearest one above stands in for it.
    const [nearest] = this.scrollback.take(this.top, -1, 1).lines;
    if (nearest?.position.page === this.top.page && nearest.position.item === this.top.item)
      this.top = nearest.position;
    if (this.pendingScroll !== 0) this.top = this.applyScroll(this.top);
    const { lines, isWaiting } = this.scrollback.take(this.top, 1, this.height + 1);
    this.isWaiting = isWaiting;
    this.hasMoreBelow = lines.length > this.height || isWaiting;
    this.lines = lines.slice(0, this.height);
    if (this.hasMoreBelow) return;
    this.isFollowing = true;
    this.showEnd();
  }

  private showEnd(): void {
    const { lines, isWaiting } = this.scrollback.take(END, -1, this.height);
    this.lines = lines.reverse();
    this.isWaiting = isWaiting;
    this.hasMoreBelow = false;
    this.top = isWaiting ? undefined : this.lines[0]?.position;
    this.pendingScroll = 0;
    this.depth = undefined;
  }

  private applyScroll(top: Position): Position {
    const direction = this.pendingScroll > 0 ? 1 : -1;
    const { lines, isWaiting } = this.scrollback.take(top, direction, Math.abs(this.pendingScroll) + 1);
    this.pendingScroll = isWaiting ? this.pendingScroll - direction * Math.max(0, lines.length - 1) : 0;
    return lines.at(-1)?.position ?? top;
  }

  private rewrap(width: number): void {
    const { top } = this;
    if (top) this.depth ??= this.depthsIn(top)[top.row];
    this.scrollback.width = width;
    const { depth } = this;
    if (!top || depth === undefined) return;
    const row = this.depthsIn(top).findLastIndex((start) => start <= depth);
    this.top = { ...top, row: Math.max(0, row) };
  }

  /** For each row of a part, the printed characters before it: a measure that wrapping does not change. */
  private depthsIn(position: Position): number[] {
    const first = { ...position, row: 0 };
    const depths: number[] = [];
    let depth = 0;
    for (const line of this.scrollback.linesOn(
      position.page,
      this.scrollback.session.page(position.page) ?? [],
      first,
      1,
    )) {
      if (comparePositions({ ...line.position, row: 0 }, first) !== 0) break;
      depths.push(depth);
      // An empty line counts too, or it could not be told from the row after it.
      depth += sourceOf(line.row).replace(/\s/g, '').length || Number(line.row.joiner === undefined);
    }
    return depths;
  }
}
