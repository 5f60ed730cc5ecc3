import type { TypedInput } from '../../../../../screen/input/events.ts';
import { LONGEST_QUERY, patternFor } from '../../../../../session/search.ts';
import { TextField } from '../../composer/field.ts';
import type { Folds } from '../folds.ts';
import type { Direction, Line, Spot } from '../place.ts';
import type { Sheet } from '../sheet.ts';
import { findNext } from './finder.ts';
import { markMatches } from './matches.ts';

export interface SearchHost {
  goToMatch(spot: Spot): void;
  attempt(work: Promise<unknown>): void;
}

const STEP_KEYS: Readonly<Record<string, Direction>> = { up: -1, 'ctrl+r': -1, down: 1, 'ctrl+s': 1 };

/** One search in a transcript: first typed, with the view following each key, and then stepped through. */
export class Search {
  readonly field: TextField;
  isTyping = true;
  /** Why the view did not move, or that it is yet to. */
  remark = '';
  private current: Spot | undefined;
  private running = new AbortController();

  constructor(
    private readonly sheet: Sheet,
    private readonly folds: Folds,
    private readonly host: SearchHost,
    private readonly origin: Spot,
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

  step(from: Spot, direction: Direction): void {
    this.run(from, [direction], `No more matches ${direction === 1 ? 'below' : 'above'}`);
  }

  mark(lines: readonly Line[]): readonly Line[] {
    return this.isValid ? markMatches(lines, patternFor(this.query), this.current) : lines;
  }

  stop(): void {
    this.running.abort();
  }

  private get isValid(): boolean {
    return this.query !== '' && this.query.length <= LONGEST_QUERY;
  }

  private restart(): void {
    this.current = undefined;
    this.run(this.origin, [this.direction, this.direction === 1 ? -1 : 1], 'No matches');
  }

  private run(from: Spot, directions: readonly Direction[], failure: string): void {
    this.stop();
    this.running = new AbortController();
    this.remark = this.isValid ? 'Searching…' : this.query && `Over ${LONGEST_QUERY} characters`;
    if (this.isValid) this.host.attempt(this.find(from, directions, failure, this.running.signal));
  }

  private async find(
    from: Spot,
    directions: readonly Direction[],
    failure: string,
    signal: AbortSignal,
  ): Promise<void> {
    for (const direction of directions) {
      const spot = await findNext(this.sheet, this.folds, { query: this.query, from, direction, signal });
      if (signal.aborted) return;
      if (!spot) continue;
      this.remark = '';
      this.current = spot;
      this.host.goToMatch(spot);
      return;
    }
    this.remark = failure;
  }
}
