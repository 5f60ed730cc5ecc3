// The transcript part of a session's pane: scrolling, folding, selection and the way into copy mode.
import type { MouseInput, TypedInput } from '../../../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, textRow, type View } from '../../../../screen/rows.ts';
import { DIM } from '../../../../screen/text/spans.ts';
import type { Message } from '../../../../session/message.ts';
import type { ItemTarget, Session } from '../../../model/session.ts';
import type { WorkflowUi } from '../../../workflow/item-ref.ts';
import type { KeyboardFocus } from '../focus.ts';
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
export class Transcript {
  private readonly folds = new Folds();
  private readonly scrollback: Scrollback;
  private readonly viewport: Viewport;
  private readonly moreBelow = moreBelowRow(() => this.toBottom());
  private drag: Drag | undefined;
  /** An item to go to as soon as its page is here. */
  private target: ItemTarget | undefined;

  constructor(
    private readonly ui: WorkflowUi,
    private readonly session: Session,
    private readonly focus: KeyboardFocus,
    takeBack: (message: Message) => Promise<void>,
  ) {
    this.scrollback = new Scrollback(
      session,
      new ItemViews(ui, session, this.folds, { toggle: (id) => this.toggle(id), takeBack }),
    );
    this.viewport = new Viewport(this.scrollback);
  }

  /** Goes to the item that `reveal` named, once its page is here. */
  update(): void {
    const { target } = this;
    const items = target && this.session.page(target.page);
    if (!target || !items) return;
    const index = items.findIndex(({ id }) => id === target.itemId);
    const start = startOf(target.page, Math.max(0, index));
    this.target = undefined;
    this.viewport.startAt(start);
    if (target.query) this.enterCopyMode().startSearch(1, start, target.query);
  }

  draw(size: Size, hasKeyboard: boolean): View {
    if (size.width < 1 || size.height < 1) return { rows: Array(Math.max(0, size.height)).fill(BLANK_ROW) };
    const { viewport } = this;
    // Other rows at another width would be another selection.
    if (size.width !== this.scrollback.width) this.copyMode?.copyCursor.clearSelection();
    viewport.isHeld = !!(this.copyMode ?? this.drag?.selection);
    viewport.resize(size.width, Math.max(1, size.height - (this.copyMode ? 1 : 0)));
    const rows = this.fill(this.mark(viewport.lines), size.height);
    const footer = this.copyMode?.footer(size);
    const last = footer?.rows[0] ?? (viewport.hasMoreBelow && size.height > 1 ? this.moreBelow : undefined);
    return { rows: last ? rows.with(-1, last) : rows, cursor: hasKeyboard ? footer?.cursor : undefined };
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
        this.drag = new Drag(this.viewport, input, () => this.ui.redraw());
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
  reveal(target: ItemTarget): void {
    this.target = target;
    this.ui.redraw();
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
    const copyMode =
      this.copyMode ??
      new CopyMode(this.scrollback, this.viewport, this.folds, {
        copy: (selection) => this.copy(selection),
        toggleAll: () => this.toggleAll(),
        leaveCopyMode: () => this.leaveCopyMode(),
        attempt: (work) => this.ui.attempt(work),
      });
    this.focus.enterCopyMode(copyMode);
    return copyMode;
  }

  /** Searches upwards from the bottom of the view. */
  search(): void {
    const last = this.viewport.hasMoreBelow ? this.viewport.lines.at(-1)?.position : undefined;
    this.enterCopyMode().startSearch(-1, { ...END, ...last });
  }

  dispose(): void {
    this.endDrag();
    this.leaveCopyMode();
  }

  private get copyMode(): CopyMode | undefined {
    return this.focus.copyMode;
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

  private toggle(id: string): void {
    this.viewport.pin();
    this.folds.toggle(id);
  }

  private copy(selection: Selection): void {
    const { ui } = this;
    ui.attempt(selectedText(this.scrollback, selection).then((text) => text && ui.copy(text)));
  }

  private leaveCopyMode(): void {
    this.copyMode?.stop();
    this.focus.leaveCopyMode();
  }

  private endDrag(): void {
    this.drag?.stop();
    this.drag = undefined;
  }
}
