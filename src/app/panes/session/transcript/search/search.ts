// Search within one transcript.
import type { TypedInput } from '../../../../../screen/input/events.ts';
import type { Result } from '../../../../../server/contract.ts';
import { hasLongResult, MAX_QUERY_LENGTH, matchingText, patternFor } from '../../../../../session/search.ts';
import { TextField } from '../../../../input/text-field.ts';
import type { Folds } from '../items/item-views.ts';
import { chunkAt, type ItemView, partCount, partRows } from '../items/item-views.ts';
import type { Cell, Direction, Line } from '../position.ts';
import { compareCells, indexes, startOf } from '../position.ts';
import type { Scrollback } from '../scrollback.ts';
import { markMatches, matchesIn } from './matches.ts';

export interface SearchHost {
  goToMatch(cell: Cell): void;
  attempt(work: Promise<unknown>): void;
}

const STEP_KEYS: Readonly<Record<string, Direction>> = { up: -1, 'ctrl+r': -1, down: 1, 'ctrl+s': 1 };

/** One search in a transcript: first typed, with the view following each key, and then stepped through. */
export class Search {
  readonly field: TextField;
  isTyping = true;
  /** Why the view did not move, or that it is yet to. */
  status = '';
  private current: Cell | undefined;
  private running = new AbortController();

  constructor(
    private readonly scrollback: Scrollback,
    private readonly folds: Folds,
    private readonly host: SearchHost,
    private readonly origin: Cell,
    readonly direction: Direction,
    query = '',
  ) {
    this.field = new TextField(query);
    if (query) this.restart();
  }

  get query(): string {
    return this.field.text;
  }

  type(input: TypedInput): void {
    const direction = input.type === 'key' ? STEP_KEYS[input.name] : undefined;
    const before = this.query;
    if (direction) this.step(this.current ?? this.origin, direction);
    else this.field.handle(input);
    if (this.query !== before) this.restart();
  }

  step(from: Cell, direction: Direction): void {
    this.run(from, [direction], `No more matches ${direction === 1 ? 'below' : 'above'}`);
  }

  mark(lines: readonly Line[]): readonly Line[] {
    return this.isValid ? markMatches(lines, patternFor(this.query), this.current) : lines;
  }

  stop(): void {
    this.running.abort();
  }

  private get isValid(): boolean {
    return this.query !== '' && this.query.length <= MAX_QUERY_LENGTH;
  }

  private restart(): void {
    this.current = undefined;
    this.run(this.origin, [this.direction, this.direction === 1 ? -1 : 1], 'No matches');
  }

  private run(from: Cell, directions: readonly Direction[], failure: string): void {
    this.stop();
    this.running = new AbortController();
    this.status = this.isValid ? 'Searching…' : this.query && `Over ${MAX_QUERY_LENGTH} characters`;
    if (this.isValid) this.host.attempt(this.find(from, directions, failure, this.running.signal));
  }

  private async find(
    from: Cell,
    directions: readonly Direction[],
    failure: string,
    signal: AbortSignal,
  ): Promise<void> {
    for (const direction of directions) {
      const cell = await findNext(this.scrollback, this.folds, { query: this.query, from, direction, signal });
      if (signal.aborted) return;
      if (!cell) continue;
      this.status = '';
      this.current = cell;
      this.host.goToMatch(cell);
      return;
    }
    this.status = failure;
  }
}

export interface SearchRequest {
  readonly query: string;
  /** The match must lie beyond this. */
  readonly from: Cell;
  readonly direction: Direction;
  readonly signal: AbortSignal;
}

/** A page to look on, and the calls there whose match lies past the stored start of their result. */
type Candidate = Result<'nextMatch'>;

/** Finds the next match, and opens the item that holds it. The server says which pages are worth fetching. */
async function findNext(scrollback: Scrollback, folds: Folds, request: SearchRequest): Promise<Cell | undefined> {
  const { query, from, direction, signal } = request;
  const ask = (page: number): Promise<Candidate> =>
    scrollback.session.call('nextMatch', { query, from: page, direction });
  const page = Math.min(from.page, scrollback.pageCount - 1);
  // Most steps stay on one page, and need not wait for a distant server.
  const isAllHere = !(await scrollback.session.loadPage(page)).some(hasLongResult);
  let candidate = isAllHere ? { page, inLongResults: [] } : await ask(page);
  while (candidate && !signal.aborted) {
    const cell = await findOnPage(scrollback, folds, candidate, request);
    if (cell || signal.aborted) return cell;
    candidate = await ask(candidate.page + direction);
  }
  return undefined;
}

async function findOnPage(
  scrollback: Scrollback,
  folds: Folds,
  candidate: NonNullable<Candidate>,
  request: SearchRequest,
): Promise<Cell | undefined> {
  const { query, from, direction, signal } = request;
  const { page, inLongResults } = candidate;
  const items = await scrollback.session.loadPage(page);
  const pattern = patternFor(query);
  for (const index of indexes(items.length, direction, page === from.page ? from.item : undefined)) {
    const item = items[index];
    if (!item) continue;
    if (item.kind === 'tool' && inLongResults.includes(item.id)) await scrollback.views.fullResults.fetch(item);
    else if (matchingText(item, pattern) === undefined) continue;
    if (signal.aborted) return undefined;
    const { revealed } = folds;
    folds.revealed = item.id;
    const view = scrollback.viewAt(items, index);
    const start = startOf(page, index);
    const cell = view && findInItem(view, start, scrollback.width, request);
    // A match in what is never drawn, such as Markdown's own marks, still leads to its item.
    if (cell || !isInItem(from, start)) return cell ?? { ...start, part: 1 };
    folds.revealed = revealed;
  }
  return undefined;
}

const isInItem = (cell: Cell, start: Cell): boolean => cell.page === start.page && cell.item === start.item;

function findInItem(
  view: ItemView,
  start: Cell,
  width: number,
  { query, from, direction }: SearchRequest,
): Cell | undefined {
  const pattern = patternFor(query);
  for (const part of indexes(partCount(view), direction, isInItem(from, start) ? from.part : undefined)) {
    if (chunkAt(view, part)?.text.search(pattern) === -1) continue;
    const cells = matchesIn(partRows(view, part, width), pattern)
      .map(({ row, column }) => ({ ...start, part, row, column }))
      .filter((cell) => compareCells(cell, from) * direction > 0);
    if (cells.length > 0) return direction === 1 ? cells[0] : cells.at(-1);
  }
  return undefined;
}
