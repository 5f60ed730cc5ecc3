import { appendFileSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { Stamped } from '../session/events.ts';
import { fold } from '../session/fold.ts';
import { type Item, isOpen } from '../session/items.ts';
import { initialState, type SessionInfo, type SessionState } from '../session/state.ts';
import { Refusal } from '../system/refusal.ts';
import { keepDamaged, makeFolder, PRIVATE_FILE, syncPath, writeDurably } from './files.ts';
import { checkpointLine, eventLine, type ParsedPage, parsePage } from './page.ts';

const PAGE_ITEMS = 128;
const PAGE_BYTES = 1024 * 1024;
const PAGE_NAME = /^(\d+)\.jsonl$/;

export interface OpenedJournal {
  readonly journal: Journal;
  readonly state: SessionState;
  /** When the last stored event happened. */
  readonly lastAt: number;
  /** Where the damaged page is kept, if the last one needed repair. */
  readonly damagedCopy?: string;
}

/** One session's events: a folder of append-only pages, and the tool results that are too long to be events. */
export class Journal {
  private page = 0;
  private size = 0;
  private checkpointSize = 0;
  /** Lines that the disk would not take, which go out ahead of the next one. */
  private backlog = '';

  private constructor(
    private readonly folder: string,
    /** A copy from outside the journal, for when the very first checkpoint is lost. */
    private readonly info: SessionInfo | undefined,
  ) {}

  static create(folder: string, state: SessionState): Journal {
    makeFolder(folder);
    const journal = new Journal(folder, state.info);
    journal.beginPage(state);
    return journal;
  }

  /** Reads the last page alone, however long the history is. */
  static open(folder: string, info?: SessionInfo): OpenedJournal {
    const journal = new Journal(folder, info);
    const pages = readdirSync(folder).flatMap((name) => PAGE_NAME.exec(name)?.slice(1).map(Number) ?? []);
    journal.page = pages.reduce((last, page) => Math.max(last, page), 0);
    const { start, events, state, damaged } = journal.parse(journal.page);
    const path = journal.pathOf(journal.page);
    const damagedCopy = damaged ? keepDamaged(path) : undefined;
    if (damaged) writeDurably(path, checkpointLine(start) + events.map(eventLine).join(''));
    journal.size = statSync(path).size;
    return { journal, state, damagedCopy, lastAt: events.at(-1)?.at ?? state.items.at(-1)?.at ?? state.info.createdAt };
  }

  /** Never throws: what Claude says can't be refused, so a line that can't be written waits for room. */
  append(event: Stamped): void {
    this.backlog += eventLine(event);
    try {
      this.write('', { flush: event.type === 'turn-ended' || event.type === 'process-ended' });
    } catch {}
  }

  /** The event is on the disk when this returns. If it throws, the journal is as it was. */
  commit(event: Stamped): void {
    this.write(eventLine(event), { flush: true });
  }

  isFull(state: SessionState): boolean {
    const ownItems =
      state.items.length -
      Math.max(
        0,
        state.items.findIndex((item) => item.page === state.page),
      );
    // A large open run is copied into each checkpoint, so the page must outgrow its own checkpoint first.
    return ownItems >= PAGE_ITEMS || this.size > Math.max(PAGE_BYTES, 4 * this.checkpointSize);
  }

  /** The new page's checkpoint is the `page-turned` event on disk. Returns whether the disk took it. */
  turnPage(state: SessionState, event: Stamped): boolean {
    try {
      this.write('', { flush: true });
      for (const item of state.items) if (item.page < state.page && !isOpen(item)) this.settle(item, event);
      this.beginPage(fold(state, event));
      return true;
    } catch {
      return false;
    }
  }

  /** A page as stored. An item that was still open when the page was turned may have a newer form in the live state. */
  read(page: number): readonly Item[] {
    return this.parse(page).state.items.filter((item) => item.page === page);
  }

  keepResult(toolId: string, text: string): void {
    makeFolder(join(this.folder, 'results'));
    writeDurably(this.resultPath(toolId), text);
  }

  resultPath(toolId: string): string {
    return join(this.folder, 'results', `${encodeURIComponent(toolId)}.txt`);
  }

  pathOf(page: number): string {
    return join(this.folder, `${String(page).padStart(6, '0')}.jsonl`);
  }

  private parse(page: number): ParsedPage {
    const path = this.pathOf(page);
    return parsePage(path, readFileSync(path, 'utf8'), () => this.rebuildStart(page));
  }

  private rebuildStart(page: number): SessionState {
    if (page > 0) {
      const { state } = this.parse(page - 1);
      return fold(state, { type: 'page-turned', seq: state.seq + 1, at: 0 });
    }
    if (!this.info) throw new Refusal(`${this.pathOf(0)} is damaged, and nothing else says which session it held.`);
    return initialState(this.info);
  }

  private beginPage(state: SessionState): void {
    const line = checkpointLine(state);
    writeDurably(this.pathOf(state.page), line);
    this.page = state.page;
    this.size = Buffer.byteLength(line);
    this.checkpointSize = this.size;
  }

  private settle(item: Item, { seq, at }: Stamped): void {
    appendFileSync(this.pathOf(item.page), eventLine({ type: 'item-settled', item, seq, at }));
    syncPath(this.pathOf(item.page));
  }

  private write(line: string, { flush }: { flush: boolean }): void {
    const [path, text] = [this.pathOf(this.page), this.backlog + line];
    try {
      appendFileSync(path, text, { mode: PRIVATE_FILE, flush });
    } catch (error) {
      // A full disk may have taken part of a line.
      truncateSync(path, this.size);
      throw error;
    }
    this.size += Buffer.byteLength(text);
    this.backlog = '';
  }
}
