// The cursor of copy mode, and what each action does with it.
import { type Point, targetAt } from '../../../../../screen/rows.ts';
import { type Cell, comparePositions, type Direction, END, indexOfPosition, START } from '../position.ts';
import type { Scrollback } from '../scrollback.ts';
import type { Viewport } from '../viewport.ts';
import type { CopyAction } from './keys.ts';
import { isMotion, MOTIONS, move } from './motions.ts';
import { type Selection, selectionBetween } from './selection.ts';

/** What copy mode leaves to the transcript around it. */
export interface CopyCursorHost {
  copy(selection: Selection): void;
  startSearch(direction: Direction): void;
  searchAgain(turn: Direction): void;
  toggleAll(): void;
  leaveCopyMode(): void;
}

/** A cursor that the keyboard moves over the transcript, to select text or to press what can be clicked. */
export class CopyCursor {
  cursor: Cell = { ...END, column: 0 };
  private anchor: { readonly cell: Cell; readonly wholeLines: boolean } | undefined;

  constructor(
    private readonly scrollback: Scrollback,
    private readonly viewport: Viewport,
    private readonly host: CopyCursorHost,
  ) {}

  get selection(): Selection | undefined {
    return this.anchor && selectionBetween(this.anchor.cell, this.cursor, this.anchor.wholeLines);
  }

  /** Where the cursor is on the screen. Scrolling drags it along, so it is always in view. */
  locate(): Point | undefined {
    const { lines, isWaiting } = this.viewport;
    const y = Math.max(
      0,
      lines.findLastIndex(({ position }) => comparePositions(position, this.cursor) <= 0),
    );
    const line = lines[y];
    if (!line || isWaiting) return undefined;
    this.cursor = { ...line.position, column: Math.min(this.cursor.column, this.scrollback.width - 1) };
    return { x: this.cursor.column, y };
  }

  clearSelection(): void {
    this.anchor = undefined;
  }

  perform(action: CopyAction): void {
    this.locate();
    if (isMotion(action)) this.goTo(move(this.scrollback, this.cursor, MOTIONS[action]));
    else this.actions[action]();
  }

  private readonly actions: Record<Exclude<CopyAction, keyof typeof MOTIONS>, () => void> = {
    'top-line': () => this.goToRow(0),
    'middle-line': () => this.goToRow(this.viewport.lines.length >> 1),
    'bottom-line': () => this.goToRow(this.viewport.lines.length - 1),
    'scroll-up': () => this.viewport.scroll(-1),
    'scroll-down': () => this.viewport.scroll(1),
    'halfpage-up': () => this.turnPages(-0.5),
    'halfpage-down': () => this.turnPages(0.5),
    'page-up': () => this.turnPages(-1),
    'page-down': () => this.turnPages(1),
    'history-top': () => {
      this.viewport.jump(START);
      this.cursor = START;
    },
    'history-bottom': () => {
      this.viewport.follow();
      this.cursor = END;
    },
    'begin-selection': () => this.select(false),
    'select-line': () => this.select(true),
    'other-end': () => this.swapEnds(),
    'clear-selection': () => (this.anchor ? this.clearSelection() : this.host.leaveCopyMode()),
    'copy-selection': () => this.copy(),
    confirm: () => (this.anchor ? this.copy() : this.click()),
    'search-backward': () => this.host.startSearch(-1),
    'search-forward': () => this.host.startSearch(1),
    'search-again': () => this.host.searchAgain(1),
    'search-reverse': () => this.host.searchAgain(-1),
    'open-all': () => this.host.toggleAll(),
    cancel: () => this.host.leaveCopyMode(),
  };

  private goTo(cell: Cell | undefined): void {
    if (!cell) return;
    if (indexOfPosition(this.viewport.lines, cell) === -1) {
      const isAbove = comparePositions(cell, this.cursor) < 0;
      this.viewport.jump(cell, isAbove ? 0 : this.viewport.height - 1);
    }
    this.cursor = cell;
  }

  private goToRow(y: number): void {
    const line = this.viewport.lines[y];
    if (line) this.cursor = { ...line.position, column: 0 };
  }

  private turnPages(pages: number): void {
    const y = this.locate()?.y ?? 0;
    this.viewport.scrollPages(pages);
    this.goToRow(y);
  }

  private select(wholeLines: boolean): void {
    this.anchor = { cell: this.cursor, wholeLines };
  }

  private swapEnds(): void {
    const { anchor, cursor } = this;
    if (!anchor) return;
    this.anchor = { ...anchor, cell: cursor };
    this.goTo(anchor.cell);
  }

  private copy(): void {
    if (this.selection) this.host.copy(this.selection);
    this.host.leaveCopyMode();
  }

  private click(): void {
    const { lines } = this.viewport;
    const target = targetAt(lines[indexOfPosition(lines, this.cursor)]?.row, this.cursor.column);
    if (target) target.onClick();
    else this.host.leaveCopyMode();
  }
}
