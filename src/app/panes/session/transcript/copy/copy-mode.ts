// Copy mode: its keys, its search, and the transcript's last row.
import type { TypedInput } from '../../../../../screen/input/events.ts';
import { spansWidth, truncateSpans } from '../../../../../screen/measure.ts';
import type { Row, Size, Span, View } from '../../../../../screen/rows.ts';
import { DIM, decoration } from '../../../../../screen/text/spans.ts';
import { oneLine } from '../../../../../text/format.ts';
import { printable } from '../../../../../text/printable.ts';
import { clickable } from '../items/chunks.ts';
import type { Folds } from '../items/item-views.ts';
import type { Cell, Direction, Line } from '../position.ts';
import type { Scrollback } from '../scrollback.ts';
import { Search, type SearchHost } from '../search/search.ts';
import type { Viewport } from '../viewport.ts';
import { CopyCursor, type CopyCursorHost } from './cursor.ts';
import { copyAction } from './keys.ts';
import { markSelection } from './selection.ts';

type CopyModeHost = Pick<CopyCursorHost, 'copy' | 'toggleAll' | 'leaveCopyMode'> & Pick<SearchHost, 'attempt'>;

/** The transcript while it has the keyboard: copy mode, and a search within that. */
export class CopyMode {
  readonly copyCursor: CopyCursor;
  private search: Search | undefined;

  constructor(
    private readonly scrollback: Scrollback,
    private readonly viewport: Viewport,
    private readonly folds: Folds,
    private readonly host: CopyModeHost,
  ) {
    this.copyCursor = new CopyCursor(scrollback, viewport, {
      ...host,
      startSearch: (direction) => this.startSearch(direction),
      searchAgain: (turn) => this.search?.step(this.copyCursor.cursor, turn === this.search.direction ? 1 : -1),
    });
  }

  /** With a query, it goes straight to the first match. Without one, the user types it. */
  startSearch(direction: Direction, from: Cell = this.copyCursor.cursor, query?: string): void {
    this.stop();
    const goToMatch = (cell: Cell): void => {
      this.viewport.show(cell);
      this.copyCursor.cursor = cell;
    };
    this.search = new Search(this.scrollback, this.folds, { ...this.host, goToMatch }, from, direction, query);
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
    if (action) this.copyCursor.perform(action);
  }

  mark(lines: readonly Line[]): readonly Line[] {
    this.copyCursor.locate();
    const { selection } = this.copyCursor;
    const marked = this.search?.mark(lines) ?? lines;
    return selection ? marked.map((line) => markSelection(line, selection)) : marked;
  }

  /** The last row, with the cursor placed for the whole transcript. */
  footer({ width, height }: Size): View {
    if (!this.search?.isTyping)
      return { rows: [copyModeRow(this.search, !!this.copyCursor.selection, width)], cursor: this.copyCursor.locate() };
    const { rows, cursor } = searchFieldView(this.search, width);
    return { rows, cursor: cursor && { x: cursor.x, y: height - 1 } };
  }

  stop(): void {
    this.search?.stop();
  }
}

const MIN_FIELD_WIDTH = 20;

export const moreBelowRow = (onClick: () => void): Row =>
  clickable([decoration(' ↓ More below ', { inverse: true }), decoration(' Ctrl+End', DIM)], onClick);

function copyModeRow(search: Search | undefined, isSelecting: boolean, width: number): Row {
  const badge = decoration(search ? ` Find: ${printable(oneLine(search.query, 20))} ` : ' Copy ', { inverse: true });
  const keys = isSelecting
    ? 'Enter copies · Esc clears'
    : `q leaves · ${search ? 'n next · N back · ' : ''}Space selects · Tab, Enter click`;
  return { spans: truncateSpans([badge, ...statusSpans(search), decoration(` ${keys}`, DIM)], width) };
}

function searchFieldView(search: Search, width: number): View {
  const note = search.status ? statusSpans(search) : [decoration(' ↑↓ step · Enter stays · Esc leaves', DIM)];
  const shown = truncateSpans(note, width - MIN_FIELD_WIDTH);
  const room = width - spansWidth(shown);
  const { rows, cursor } = search.field.draw(
    { width: room, height: 1 },
    { prompt: 'Find: ', promptStyle: { bold: true } },
  );
  const spans = rows[0]?.spans ?? [];
  const padding = decoration(' '.repeat(Math.max(0, room - spansWidth(spans))));
  return { rows: [{ spans: [...spans, padding, ...shown] }], cursor };
}

const statusSpans = (search: Search | undefined): Span[] =>
  search?.status ? [decoration(` ${search.status}`, { bold: true })] : [];
