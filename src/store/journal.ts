// One session's events: a folder of append-only pages, and the tool results that are too long to be events.

import { appendFileSync, existsSync, readdirSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import type { JournalEvent } from '../session/events.ts';
import { fold } from '../session/fold.ts';
import { type Item, isOpen } from '../session/items.ts';
import { initialState, type SessionInfo, type SessionState } from '../session/state.ts';
import { log } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { makeFolder, PRIVATE_FILE, readText, replaceDamaged, syncPath, writeDurably, writing } from './files.ts';
import { checkpointLine, eventLine, type ParsedPage, parsePage } from './page.ts';

const PAGE_ITEMS = 128;
const PAGE_BYTES = 1024 * 1024;
const PAGE_NAME = /^(\d+)\.jsonl$/;
/** The page that a rewind has gone back to, until the later ones are removed. */
const REWOUND_PAGE = 'rewound.jsonl';

export interface OpenedJournal {
  readonly journal: Journal;
  readonly state: SessionState;
  /** When the last stored event happened. */
  readonly lastAt: number;
  /** Where the damaged page is kept, if the last one needed repair. */
  readonly damagedCopy?: string;
}

export class Journal {
  private page = 0;
  private size = 0;
  private checkpointSize = 0;
  /** Lines that the disk would not take, which go out ahead of the next one. */
  private backlog = '';

  protected constructor(
    readonly folder: string,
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
    // With the folder gone, the index still knows which conversation to resume.
    makeFolder(folder);
    journal.finishRewind();
    journal.page = journal.pages().at(-1) ?? 0;
    const { start, events, state, damaged } = journal.parse(journal.page);
    const path = journal.pathOf(journal.page);
    const damagedCopy = damaged
      ? replaceDamaged(path, checkpointLine(start) + events.map(eventLine).join(''))
      : undefined;
    // Where the disk took no repair, a torn last line must not run into the next one.
    if (damagedCopy === path) journal.backlog = '\n';
    journal.size = statSync(path).size;
    return { journal, state, damagedCopy, lastAt: events.at(-1)?.at ?? state.items.at(-1)?.at ?? state.info.createdAt };
  }

  /** Some events are in memory alone. */
  get isBehind(): boolean {
    return this.backlog !== '';
  }

  /** Never throws: what Claude says can't be refused, so a line that can't be written waits for room. */
  append(...events: readonly JournalEvent[]): void {
    this.backlog += events.map(eventLine).join('');
    try {
      this.write('', { flush: events.some(({ type }) => type === 'turn-ended' || type === 'process-ended') });
    } catch (error) {
      log.debug(`Can't write to the journal in ${this.folder}`, error);
    }
  }

  /** The event is on the disk when this returns. If it throws, the journal is as it was. */
  commit(event: JournalEvent): void {
    writing(() => (event.type === 'rewound' ? this.rewind(event) : this.write(eventLine(event), { flush: true })));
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
  turnPage(state: SessionState, event: JournalEvent): boolean {
    try {
      this.write('', { flush: true });
      for (const item of state.items) if (item.page < state.page && !isOpen(item)) this.appendFinalItem(item, event);
      this.beginPage(fold(state, event));
      return true;
    } catch (error) {
      log.debug(`Can't begin a page in ${this.folder}`, error);
      return false;
    }
  }

  /** A page as stored. An item that was still open when the page was turned may have a newer form in the live state. */
  read(page: number): readonly Item[] {
    const { state, damaged } = this.parse(page);
    const items = state.items.filter((item) => item.page === page);
    if (!damaged) return items;
    const text = `Some of the history here is missing, because ${this.pathOf(page)} is damaged.`;
    return [
      ...items,
      { kind: 'notice', tone: 'warning', text, id: `damaged-${page}`, page, at: items.at(-1)?.at ?? 0 },
    ];
  }

  /** The state in which an item's page stood just before the item was added. */
  stateBefore({ id, page }: Item): SessionState {
    const { start, events } = this.parse(page);
    let state = start;
    for (const event of events) {
      const next = fold(state, event);
      if (next.items.some((item) => item.id === id)) break;
      state = next;
    }
    return state;
  }

  /** The event that `isFirst` picks and all that followed, each with the states on either side. */
  *replayFrom(isFirst: (event: JournalEvent) => boolean): Generator<[JournalEvent, SessionState, SessionState]> {
    const pages: ParsedPage[] = [];
    for (let page = this.page; page >= 0 && !pages[0]?.events.some(isFirst); page--) pages.unshift(this.parse(page));
    let hasBegun = false;
    for (const { start, events } of pages) {
      let state = start;
      for (const event of events) {
        const before = state;
        state = fold(before, event);
        hasBegun ||= isFirst(event);
        if (hasBegun) yield [event, before, state];
      }
    }
  }

  saveResult(toolId: string, text: string): void {
    makeFolder(join(this.folder, 'results'));
    this.writeFile(this.resultPath(toolId), text);
  }

  resultPath(toolId: string): string {
    return join(this.folder, 'results', `${encodeURIComponent(toolId)}.txt`);
  }

  pathOf(page: number): string {
    return join(this.folder, `${String(page).padStart(6, '0')}.jsonl`);
  }

  protected writeFile(path: string, content: string): void {
    writeDurably(path, content);
  }

  protected extendFile(path: string, text: string, flush: boolean): void {
    appendFileSync(path, text, { mode: PRIVATE_FILE, flush });
  }

  private pages(): number[] {
    const pages = readdirSync(this.folder).flatMap((name) => PAGE_NAME.exec(name)?.slice(1).map(Number) ?? []);
    return pages.sort((one, other) => one - other);
  }

  /** One atomic write decides it. After a crash, `open` does whatever was left. */
  private rewind(event: JournalEvent): void {
    this.write('', { flush: true });
    this.beginPage(fold(this.parse(this.page).state, event), join(this.folder, REWOUND_PAGE));
    this.finishRewind();
  }

  private finishRewind(): void {
    const path = join(this.folder, REWOUND_PAGE);
    if (!existsSync(path)) return;
    const { page } = parsePage(path, readText(path) ?? '', () => this.rebuildStart(0)).state;
    for (const later of this.pages()) if (later > page) rmSync(this.pathOf(later));
    syncPath(this.folder);
    renameSync(path, this.pathOf(page));
    syncPath(this.folder);
  }

  private parse(page: number): ParsedPage {
    const path = this.pathOf(page);
    return parsePage(path, readText(path) ?? '', () => this.rebuildStart(page));
  }

  private rebuildStart(page: number): SessionState {
    if (page > 0) {
      const { state } = this.parse(page - 1);
      // A fork's earlier pages are copies of another session's.
      const info = this.info && this.info.id !== state.info.id ? this.info : state.info;
      return fold({ ...state, info }, { type: 'page-turned', seq: state.seq + 1, at: 0 });
    }
    if (!this.info) throw new Refusal(`${this.pathOf(0)} is damaged, and nothing else says which session it held.`);
    return initialState(this.info);
  }

  protected beginPage(state: SessionState, path = this.pathOf(state.page)): void {
    const line = checkpointLine(state);
    this.writeFile(path, line);
    this.page = state.page;
    this.size = Buffer.byteLength(line);
    this.checkpointSize = this.size;
  }

  private appendFinalItem(item: Item, { seq, at }: JournalEvent): void {
    this.extendFile(this.pathOf(item.page), eventLine({ type: 'item-settled', item, seq, at }), true);
  }

  private write(line: string, { flush }: { flush: boolean }): void {
    const [path, text] = [this.pathOf(this.page), this.backlog + line];
    try {
      this.extendFile(path, text, flush);
    } catch (error) {
      // A full disk may have taken part of a line.
      truncateSync(path, this.size);
      throw error;
    }
    this.size += Buffer.byteLength(text);
    this.backlog = '';
  }
}
