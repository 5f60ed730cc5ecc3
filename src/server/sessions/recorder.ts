// A session's state, and the only way to change it: an event is numbered, stored, folded in, and then announced.
import type { Delta, JournalEvent, SessionEvent, WireEvent } from '../../session/events.ts';
import { fold } from '../../session/fold.ts';
import { type Item, withUpdatedItems } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import type { Journal } from '../../store/journal.ts';
import { log } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';

/** The start of a tool's result is an event, and the whole of a longer one is fetched when someone opens it. */
const RESULT_IN_EVENT = 8 * 1024;

/** A run or a task ends in several events, and a page that turned between them would leave its item behind. */
const MAY_END_PAGE: readonly SessionEvent['type'][] = ['said', 'tool-called', 'turn-ended'];

const BEHIND = 'Mullion can’t write to its store. What follows is held in memory, and saved once it can.';

export type Listener = (event: WireEvent, before: SessionState, after: SessionState) => void;

export class Recorder {
  /** The current page's events, for a client that resumes from its cursor. */
  private recent: JournalEvent[] = [];
  private wasBehind = false;
  /** The events that are folded in and wait to be stored together. */
  private batch: { readonly cursor: string | undefined; readonly events: JournalEvent[] } | undefined;
  private readonly unannounced: Parameters<Listener>[] = [];

  constructor(
    readonly journal: Journal,
    private current: SessionState,
    private readonly listener: Listener,
  ) {}

  get state(): SessionState {
    return this.current;
  }

  record(event: SessionEvent | Delta, at: number = Date.now()): void {
    if (event.type === 'delta') return void this.apply(event);
    this.recordTogether(undefined, () => {
      const stamped = this.stamp(this.shorten(event), at);
      this.batch?.events.push(stamped);
      this.apply(stamped);
    });
  }

  /**
   * Stores all that `run` and the listeners record in one write, so that a crash can't part an event from what follows
   * from it. Returns whether the disk has all events so far.
   */
  recordTogether(cursor: string | undefined, run: () => void): boolean {
    if (this.batch) {
      run();
      return false;
    }
    const events: JournalEvent[] = [];
    this.batch = { cursor, events };
    try {
      run();
    } finally {
      this.batch = undefined;
      if (events.length > 0) this.store(events);
    }
    return !this.journal.isBehind;
  }

  /** Records an event only if it reaches the disk. */
  commit(event: SessionEvent): void {
    if (this.batch?.events.length) this.journal.append(...this.batch.events.splice(0));
    const stamped = this.stamp(event, Date.now());
    this.journal.commit(stamped);
    this.apply(stamped);
  }

  /** The events from the acceptance of a recent message on, each with the states on either side. */
  replayFrom(messageId: string): Iterable<[JournalEvent, SessionState, SessionState]> {
    if (!this.state.recentMessages.includes(messageId)) return [];
    return this.journal.replayFrom((event) => event.type === 'message-accepted' && event.message.id === messageId);
  }

  /** The events after a cursor, or nothing when they are no longer at hand. */
  eventsAfter(seq: number): readonly JournalEvent[] | undefined {
    const missed = this.state.seq - seq;
    return missed >= 0 && missed <= this.recent.length ? this.recent.slice(this.recent.length - missed) : undefined;
  }

  page(number: number): readonly Item[] {
    const { page, items } = this.state;
    if (number > page) throw new Refusal(`The transcript has no page ${number}.`);
    return number === page
      ? items.filter((item) => item.page === page)
      : withUpdatedItems(this.journal.read(number), items);
  }

  private store(events: readonly JournalEvent[]): void {
    this.journal.append(...events);
    this.warnIfBehind();
    const last = events.findLast(({ type }) => MAY_END_PAGE.includes(type));
    if (last && this.journal.isFull(this.state)) this.turnPage(last.at);
  }

  private warnIfBehind(): void {
    const hasFallenBehind = this.journal.isBehind && !this.wasBehind;
    this.wasBehind = this.journal.isBehind;
    if (hasFallenBehind) this.record({ type: 'noticed', tone: 'warning', text: BEHIND });
  }

  /** Through JSON, as it reaches the disk and the clients, so that an `undefined` or a NaN can't set the folds apart. */
  private stamp(event: SessionEvent, at: number): JournalEvent {
    return JSON.parse(JSON.stringify({ ...event, seq: this.state.seq + 1, at, cursor: this.batch?.cursor }));
  }

  private shorten(event: SessionEvent): SessionEvent {
    if (event.type !== 'tool-finished' || event.result.text.length <= RESULT_IN_EVENT) return event;
    const { text } = event.result;
    try {
      this.journal.saveResult(event.id, text);
    } catch (error) {
      log.warn('A long result could not be saved apart, so its event keeps all of it', error);
      return event;
    }
    // A copy: a slice would keep the whole of a huge string alive.
    const start = Buffer.from(text.slice(0, RESULT_IN_EVENT)).toString();
    return { ...event, result: { ...event.result, text: start, fullLength: text.length } };
  }

  private turnPage(at: number): void {
    const event = this.stamp({ type: 'page-turned' }, at);
    if (!this.journal.turnPage(this.state, event)) return;
    this.recent = [];
    this.apply(event);
  }

  /** A listener may record events of its own. They wait their turn, so that every listener hears one order. */
  private apply(event: WireEvent): void {
    const before = this.current;
    this.current = fold(before, event);
    if (event.type !== 'delta') this.recent.push(event);
    if (this.unannounced.push([event, before, this.current]) > 1) return;
    for (const announcement of this.unannounced) {
      try {
        this.listener(...announcement);
      } catch (error) {
        log.error(`A listener failed at ${announcement[0].type}`, error);
      }
    }
    this.unannounced.length = 0;
  }
}
