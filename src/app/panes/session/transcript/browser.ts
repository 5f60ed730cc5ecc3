import type { TypedInput } from '../../../../screen/input/events.ts';
import type { Size, View } from '../../../../screen/rows.ts';
import { CopyMode, type CopyModeHost } from './copy/copy-mode.ts';
import { copyAction } from './copy/keys.ts';
import { markSelection } from './copy/selection.ts';
import type { Folds } from './folds.ts';
import { copyModeRow, searchFieldView } from './footer.ts';
import type { Direction, Line, Spot } from './place.ts';
import { Search, type SearchHost } from './search/search.ts';
import type { Sheet } from './sheet.ts';
import type { Viewport } from './viewport.ts';

type BrowserHost = Pick<CopyModeHost, 'copy' | 'toggleAll' | 'leaveCopyMode'> & Pick<SearchHost, 'attempt'>;

/** The transcript while it has the keyboard: copy mode, and a search within that. */
export class Browser {
  readonly copyMode: CopyMode;
  private search: Search | undefined;

  constructor(
    private readonly sheet: Sheet,
    private readonly viewport: Viewport,
    private readonly folds: Folds,
    private readonly host: BrowserHost,
  ) {
    this.copyMode = new CopyMode(sheet, viewport, {
      ...host,
      startSearch: (direction) => this.startSearch(direction),
      searchAgain: (turn) => this.search?.step(this.copyMode.cursor, turn === this.search.direction ? 1 : -1),
    });
  }

  /** With a query, it goes straight to the first match. Without one, the user types it. */
  startSearch(direction: Direction, from: Spot = this.copyMode.cursor, query?: string): void {
    this.stop();
    const goToMatch = (spot: Spot): void => {
      this.viewport.show(spot);
      this.copyMode.cursor = spot;
    };
    this.search = new Search(this.sheet, this.folds, { ...this.host, goToMatch }, from, direction, query);
    this.search.isTyping = query === undefined;
  }

  handle(input: TypedInput): void {
    const key = input.type === 'key' ? input.name : '';
    if (this.search?.isTyping) {
      if (key === 'escape' || key === 'ctrl+c' || key === 'ctrl+g') this.host.leaveCopyMode();
      else if (key !== 'enter') this.search.type(input);
      else if (this.search.query) this.search.isTyping = false;
      else this.search = undefined;
      return;
    }
    const action = copyAction(key, process.env);
    if (action) this.copyMode.perform(action);
  }

  mark(lines: readonly Line[]): readonly Line[] {
    this.copyMode.locate();
    const { selection } = this.copyMode;
    const marked = this.search?.mark(lines) ?? lines;
    return selection ? marked.map((line) => markSelection(line, selection)) : marked;
  }

  /** The last row, with the cursor placed for the whole transcript. */
  footer({ width, height }: Size): View {
    if (!this.search?.isTyping)
      return { rows: [copyModeRow(this.search, !!this.copyMode.selection, width)], cursor: this.copyMode.locate() };
    const { rows, cursor } = searchFieldView(this.search, width);
    return { rows, cursor: cursor && { x: cursor.x, y: height - 1 } };
  }

  stop(): void {
    this.search?.stop();
  }
}
