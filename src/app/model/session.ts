// The client's model of a session, with its cache of transcript pages.

import { Offline } from '../../link/errors.ts';
import type { Link } from '../../link/link.ts';
import type { MethodName, Params, Result } from '../../server/contract.ts';
import type { WireEvent } from '../../session/events.ts';
import { fold } from '../../session/fold.ts';
import { type Item, withUpdatedItems } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import type { Summary } from '../../session/summary.ts';
import { log, logFailure } from '../../system/log.ts';
import { errorText } from '../../text/format.ts';

type SessionMethod = { [Name in MethodName]: Params<Name> extends { session: string } ? Name : never }[MethodName];

/** Pages held beyond these are dropped, oldest use first, and fetched again when they are wanted. */
const CACHED_PAGES = 24;
/** Fewer outlast the turn of a page, so that a session which is only watched does not fill the cache. */
const PAGES_KEPT_AT_TURN = 4;

export const sessionKey = (host: string, id: string): string => `${host}/${id}`;

export const hostOfKey = (key: string): string => key.slice(0, key.lastIndexOf('/'));

/** Where an item stands, such as the tool call that launched a run. */
export interface ItemRef {
  readonly session: Session;
  readonly page: number;
  readonly id: string;
}

/** An item to scroll to. With a query, the search for it opens there. */
export interface ItemTarget {
  readonly page: number;
  readonly itemId: string;
  readonly query?: string;
}

/** This client's copy of one session: always its summary, and its whole state while it is watched. */
export class Session {
  readonly id: string;
  /** Unique over all hosts. */
  readonly key: string;
  /** Missing until the first `watch` is answered, and current only while the session is watched. */
  state: SessionState | undefined;
  private watchers = 0;
  /** The pid of the server that gave the cursor. It is good only there: after a crash, the numbers of lost events are used again. */
  private cursorFrom: number | undefined;
  private readonly pages = new Map<number, readonly Item[]>();
  private readonly missing = new Set<number>();
  private readonly loading = new Set<number>();
  private readonly views = new Map<number, readonly Item[]>();

  constructor(
    readonly link: Link,
    public summary: Summary,
    private readonly onChange: (error?: unknown) => void,
  ) {
    this.id = summary.info.id;
    this.key = sessionKey(link.host, this.id);
  }

  get name(): string {
    return this.summary.info.name;
  }

  call<Name extends SessionMethod>(method: Name, params: Omit<Params<Name>, 'session'>): Promise<Result<Name>> {
    return this.link.call(method, { ...params, session: this.id } as Params<Name>);
  }

  /** Keeps `state` current until the returned function is called. */
  watch(): () => void {
    if (this.watchers++ === 0) this.catchUp();
    return () => {
      if (--this.watchers === 0)
        this.call('unwatch', {}).catch(logFailure('debug', 'Could not stop watching a session'));
    };
  }

  /** Asks for what happened after this copy's cursor. The answer comes as events, in order with all later ones. */
  catchUp(): void {
    const { status } = this.link;
    if (this.watchers === 0 || status.state !== 'up') return;
    const after = status.greeting.pid === this.cursorFrom ? this.state?.seq : undefined;
    // The next connection watches again, from the cursor that is good there.
    this.call('watch', { after }).catch((error) =>
      error instanceof Offline ? log.debug('A watch waits for its link', error) : this.onChange(error),
    );
  }

  restart(state: SessionState): void {
    const { status } = this.link;
    this.cursorFrom = status.state === 'up' ? status.greeting.pid : undefined;
    this.state = state;
    this.pages.clear();
    this.views.clear();
  }

  receive(event: WireEvent): void {
    const before = this.state;
    if (!before || (event.type !== 'delta' && event.seq <= before.seq)) return;
    if (event.type === 'rewound') return void this.restart(fold(before, event));
    if (event.type === 'page-turned') this.keepTurnedPage(before);
    this.state = fold(before, event);
    if (this.state.items !== before.items) this.views.clear();
  }

  /**
   * The items on a page of the transcript, from 0 up to `state.page`: the same array until one of them changes.
   * A page that is not here yet is only noted, for `fetchMissingPages`.
   */
  page(number: number): readonly Item[] | undefined {
    if (!this.state) return undefined;
    const view = this.views.get(number) ?? this.assemble(this.state, number);
    if (view) this.views.set(number, view);
    else this.missing.add(number);
    return view;
  }

  /** Asks for the pages that were wanted and not here, if the link is up. A frame follows when each arrives. */
  fetchMissingPages(): void {
    for (const number of this.missing) this.fetch(number);
    this.missing.clear();
  }

  /** A page's items, for work that can wait for them. */
  async loadPage(page: number): Promise<readonly Item[]> {
    return this.page(page) ?? (await this.call('page', { page }));
  }

  private assemble(state: SessionState, number: number): readonly Item[] | undefined {
    const live = state.items.filter((item) => item.page === number);
    if (number === state.page) return live;
    const stored = this.pages.get(number);
    if (stored) this.keep(number, stored);
    return stored && withUpdatedItems(stored, live);
  }

  private fetch(number: number): void {
    if (this.loading.has(number) || this.link.status.state !== 'up') return;
    this.loading.add(number);
    const loaded = (items: readonly Item[]): void => {
      this.loading.delete(number);
      this.keep(number, items);
      this.onChange();
    };
    // A page that can't be read is shown as its error, and is not asked for again at every frame.
    this.call('page', { page: number }).then(loaded, (error) => {
      log[error instanceof Offline ? 'debug' : 'warn']('A page of a transcript did not load', error);
      if (error instanceof Offline) this.loading.delete(number);
      else loaded([unreadablePage(number, error)]);
    });
  }

  private keepTurnedPage(state: SessionState): void {
    for (const [number, items] of this.pages) this.pages.set(number, withUpdatedItems(items, state.items));
    this.keep(state.page, this.page(state.page) ?? [], PAGES_KEPT_AT_TURN);
  }

  private keep(number: number, items: readonly Item[], most = CACHED_PAGES): void {
    this.pages.delete(number);
    this.pages.set(number, items);
    for (const oldest of [...this.pages.keys()].slice(0, -most)) {
      this.pages.delete(oldest);
      this.views.delete(oldest);
    }
  }
}

const unreadablePage = (page: number, error: unknown): Item => ({
  kind: 'notice',
  id: `unreadable-${page}`,
  page,
  at: 0,
  tone: 'error',
  text: `This part of the transcript can’t be read: ${errorText(error)}`,
});

export const sessionLabel = ({ link, name }: Session): string => onHost(link, name);

export const onHost = ({ host }: Link, text: string): string => (host ? `${host}:${text}` : text);
