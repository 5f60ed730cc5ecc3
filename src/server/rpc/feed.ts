// The feed: the server's `update` notifications to one client.
import { isDeepStrictEqual } from 'node:util';
import type { WireEvent } from '../../session/events.ts';
import type { SessionState } from '../../session/state.ts';
import type { Summary } from '../../session/summary.ts';
import { log } from '../../system/log.ts';
import type { Update } from '../contract.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions, SessionsListener } from '../sessions/registry.ts';

/** The least time between two updates, since a client draws a frame for each. */
const BATCH_MS = 20;
/** Past this much waiting text, a client that does not read gets fresh snapshots later instead. */
const MAX_BACKLOG_CHARACTERS = 1024 * 1024;

/** What one client has subscribed to, batched into updates. A slow client costs a bounded amount of memory. */
export class Feed {
  /** The summaries as the client has them, once it has subscribed. */
  private sentSummaries: Map<string, Summary> | undefined;
  private readonly changed = new Set<HostedSession>();
  private readonly watched = new Set<string>();
  private readonly needSnapshot = new Set<HostedSession>();
  private events = new Map<string, WireEvent[]>();
  private timer: NodeJS.Timeout | undefined;
  private pendingWrites = 0;
  private backlog = 0;

  constructor(
    private readonly sessions: Sessions,
    private readonly write: (update: Update) => Promise<void>,
  ) {
    sessions.listeners.add(this.onChange);
  }

  subscribe(): Summary[] {
    const summaries = this.sessions.list().map(({ summary }) => summary);
    this.sentSummaries = new Map(summaries.map((summary) => [summary.info.id, summary]));
    return summaries;
  }

  watch(session: HostedSession, after: number | undefined): void {
    this.watched.add(session.id);
    // Tokens are not numbered, so a block in mid-stream can't be resumed from a cursor.
    const missed = after === undefined || session.state.stream ? undefined : session.eventsAfter(after);
    this.events.set(session.id, [...(missed ?? [])]);
    if (!missed) this.needSnapshot.add(session);
  }

  unwatch(id: string): void {
    this.watched.delete(id);
  }

  /** Sends what has gathered, so that a request's effects arrive ahead of its response. */
  flush(last?: Pick<Update, 'ending' | 'replaced'>): void {
    const update = this.takeUpdate();
    if (!update && !last) return;
    this.pendingWrites++;
    const finish = (): void => {
      this.pendingWrites--;
      this.schedule();
    };
    this.write({ summaries: {}, snapshots: {}, events: {}, ...update, ...last }).then(finish, (error) => {
      log.error('Could not send an update.', error);
      this.close();
    });
    clearTimeout(this.timer);
    this.timer = setTimeout(this.onTimer, BATCH_MS);
  }

  close(): void {
    this.sessions.listeners.delete(this.onChange);
    clearTimeout(this.timer);
  }

  private readonly onChange: SessionsListener = (session, event) => {
    const isWatched = event !== undefined && this.watched.has(session.id);
    if (isWatched) this.queue(session, event);
    if (this.sentSummaries && event?.type !== 'delta') this.changed.add(session);
    if (isWatched || this.changed.size > 0) this.schedule();
  };

  private queue(session: HostedSession, event: WireEvent): void {
    if (this.needSnapshot.has(session)) return;
    const events = this.events.get(session.id) ?? [];
    const last = events.at(-1);
    if (event.type === 'delta' && last?.type === 'delta' && last.kind === event.kind)
      events[events.length - 1] = { ...last, text: last.text + event.text };
    else events.push(event);
    this.events.set(session.id, events);
    if (this.pendingWrites > 0) this.backlog += JSON.stringify(event).length;
    if (this.backlog <= MAX_BACKLOG_CHARACTERS) return;
    this.events.delete(session.id);
    this.needSnapshot.add(session);
  }

  private schedule(): void {
    this.timer ??= setTimeout(this.onTimer, 0);
  }

  private readonly onTimer = (): void => {
    this.timer = undefined;
    if (this.pendingWrites === 0) this.flush();
  };

  private takeUpdate(): Update | undefined {
    const summaries = [...this.changed].flatMap((session) => this.summaryPatch(session));
    const snapshots = [...this.needSnapshot].map(({ id, state }): [string, SessionState] => [id, state]);
    for (const [id] of snapshots) this.events.delete(id);
    const events = [...this.events];
    this.changed.clear();
    this.needSnapshot.clear();
    this.events = new Map();
    this.backlog = 0;
    if (summaries.length + snapshots.length + events.length === 0) return undefined;
    return {
      summaries: Object.fromEntries(summaries),
      snapshots: Object.fromEntries(snapshots),
      events: Object.fromEntries(events),
    };
  }

  private summaryPatch({ id, summary }: HostedSession): [string, Partial<Summary> | null][] {
    if (summary.info.closed) return this.sentSummaries?.delete(id) ? [[id, null]] : [];
    const patch = changedFields(this.sentSummaries?.get(id), summary);
    this.sentSummaries?.set(id, summary);
    return Object.keys(patch).length > 0 ? [[id, patch]] : [];
  }
}

const changedFields = (before: Summary | undefined, after: Summary): Partial<Summary> =>
  Object.fromEntries(
    Object.entries(after).filter(([field, value]) => !isDeepStrictEqual(before?.[field as keyof Summary], value)),
  );
