import type { MouseInput, TypedInput } from '../../../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, textRow, type View } from '../../../../screen/rows.ts';
import { whenLanguageLoads } from '../../../../screen/text/highlight.ts';
import { DIM } from '../../../../screen/text/spans.ts';
import type { Pane, PanePart } from '../../../ui.ts';
import { CopyMode, moreBelowRow } from './copy/copy-mode.ts';
import { Drag } from './copy/drag.ts';
import { markSelection, type Selection, selectedText } from './copy/selection.ts';
import { Folds, ItemViews } from './items/item-views.ts';
import { END, type Line, START, startOf } from './position.ts';
import { Scrollback } from './scrollback.ts';
import { Viewport } from './viewport.ts';

const WHEEL_ROWS = 3;
const LOADING = textRow('Loading…', DIM);

/** A session's conversation in its pane. Only the rows in view are laid out, so its length costs nothing. */
export class Transcript implements PanePart {
  private readonly folds = new Folds();
  private readonly scrollback: Scrollback;
  private readonly viewport: Viewport;
  private readonly moreBelow = moreBelowRow(() => this.toBottom());
  private copyMode: CopyMode | undefined;
  private drag: Drag | undefined;
  /** An item to go to as soon as its page is here. */
  private target: { readonly page: number; readonly itemId: string; readonly query?: string } | undefined;

  constructor(private readonly pane: Pane) {
    this.scrollback = new Scrollback(pane.session, new ItemViews(pane, this.folds, (id) => this.toggle(id)));
    this.viewport = new Viewport(this.scrollback);
    whenLanguageLoads(() => pane.ui.redraw());
  }

  /** In copy mode and in a search, every key is meant for the transcript. */
  get hasKeyboard(): boolean {
    return this.copyMode !== undefined;
  }

  draw(size: Size, focused: boolean): View {
    if (size.width < 1 || size.height < 1) return { rows: Array(Math.max(0, size.height)).fill(BLANK_ROW) };
    const { viewport } = this;
    // Other rows at another width would be another selection.
    if (size.width !== this.scrollback.width) this.copyMode?.copyCursor.clearSelection();
    viewport.isHeld = !!(this.copyMode ?? this.drag?.selection);
    viewport.resize(size.width, Math.max(1, size.height - (this.copyMode ? 1 : 0)));
    this.goToTarget();
    const rows = this.fill(this.mark(viewport.lines), size.height);
    const footer = this.copyMode?.footer(size);
    const last = footer?.rows[0] ?? (viewport.hasMoreBelow && size.height > 1 ? this.moreBelow : undefined);
    return { rows: last ? rows.with(-1, last) : rows, cursor: focused ? footer?.cursor : undefined };
  }

  handle(input: TypedInput): boolean {
    this.endDrag();
    if (this.copyMode) {
      this.copyMode.handle(input);
      return true;
    }
    const action = input.type === 'key' ? this.keys.get(input.name) : undefined;
    action?.();
    return action !== undefined;
  }

  mouse(input: MouseInput): boolean {
    switch (input.action) {
      case 'wheel-up':
      case 'wheel-down':
        this.viewport.scroll(input.action === 'wheel-up' ? -WHEEL_ROWS : WHEEL_ROWS);
        return true;
      case 'press':
        this.endDrag();
        this.drag = new Drag(this.viewport, input, () => this.pane.ui.redraw());
        return false;
      case 'drag':
        this.drag?.move(input);
        return true;
      case 'release': {
        const selection = this.drag?.selection;
        this.endDrag();
        if (selection) this.copy(selection);
        return selection !== undefined;
      }
    }
  }

  /** Goes to an item without loading the pages between. With a query, it goes on to the match in that item. */
  reveal(page: number, itemId: string, query?: string): void {
    this.target = { page, itemId, query };
    this.pane.ui.redraw();
  }

  toBottom(): void {
    this.target = undefined;
    this.leaveCopyMode();
    this.viewport.follow();
  }

  pageUp(): void {
    this.viewport.scrollPages(-1);
  }

  toggleAll(): void {
    this.folds.toggleAll();
  }

  enterCopyMode(): CopyMode {
    this.copyMode ??= new CopyMode(this.scrollback, this.viewport, this.folds, {
      copy: (selection) => this.copy(selection),
      toggleAll: () => this.toggleAll(),
      leaveCopyMode: () => this.leaveCopyMode(),
      attempt: (work) => this.pane.ui.attempt(work),
    });
    return this.copyMode;
  }

  /** Searches upwards from the bottom of the view. */
  search(): void {
    const last = this.viewport.hasMoreBelow ? this.viewport.lines.at(-1)?.position : undefined;
    this.enterCopyMode().startSearch(-1, { ...END, ...last });
  }

  private readonly keys = new Map<string, () => void>([
    ['pageup', () => this.pageUp()],
    ['pagedown', () => this.viewport.scrollPages(1)],
    ['ctrl+home', () => this.viewport.jump(START)],
    ['ctrl+end', () => this.toBottom()],
  ]);

  private mark(lines: readonly Line[]): readonly Line[] {
    const selection = this.drag?.selection;
    if (selection) return lines.map((line) => markSelection(line, selection));
    return this.copyMode?.mark(lines) ?? lines;
  }

  private fill(lines: readonly Line[], height: number): Row[] {
    const { isWaiting, hasMoreBelow } = this.viewport;
    const rows = lines.map(({ row }) => row);
    const blanks = Array<Row>(height - rows.length).fill(BLANK_ROW);
    if (isWaiting && rows.length === 0) return blanks.with(0, LOADING);
    // The page above is on its way, and the end should not jump when it comes.
    return isWaiting && !hasMoreBelow ? [...blanks, ...rows] : [...rows, ...blanks];
  }

  private goToTarget(): void {
    const items = this.target && this.pane.session.page(this.target.page);
    if (!this.target || !items) return;
    const { page, itemId, query } = this.target;
    const index = items.findIndex(({ id }) => id === itemId);
    const start = startOf(page, Math.max(0, index));
    this.target = undefined;
    this.viewport.jump(start);
    if (query) this.enterCopyMode().startSearch(1, start, query);
  }

  private toggle(id: string): void {
    this.viewport.pin();
    this.folds.toggle(id);
  }

  private copy(selection: Selection): void {
    const { ui } = this.pane;
    ui.attempt(selectedText(this.scrollback, selection).then((text) => text && ui.copy(text)));
  }

  private leaveCopyMode(): void {
    this.copyMode?.stop();
    this.copyMode = undefined;
  }

  private endDrag(): void {
    this.drag?.stop();
    this.drag = undefined;
  }
}
