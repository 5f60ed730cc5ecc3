// The hosts: this client's links, and its list of their sessions.
import { EventEmitter, once } from 'node:events';
import type { Config } from '../../config/config.ts';
import type { Link } from '../../link/link.ts';
import type { Params, Update } from '../../server/contract.ts';
import type { Summary } from '../../session/summary.ts';
import { tildePath } from '../../text/format.ts';
import { hostOfKey, onHost, Session, sessionKey } from './session.ts';

type SummaryListener = (session: Session, before: Summary | undefined) => void;

/** The servers that this client is linked to, and the sessions on all of them. */
export class Hosts {
  readonly links: Link[] = [];
  /** A new array whenever a session comes, goes or changes, so that views of it can be cached. */
  sessions: readonly Session[] = [];
  /** The machine that the UI was opened for, where a session starts unless the user says otherwise. */
  home: Link;
  private readonly byKey = new Map<string, Session>();
  /** Each host's home folder, kept for while its link is down. */
  private readonly homeFolders = new Map<string, string>();
  private readonly listed = new Set<string>();
  private readonly events = new EventEmitter<{ listed: []; removed: []; summary: Parameters<SummaryListener> }>();

  /** `local` also keeps what belongs to the client, such as the layout and drafts. */
  constructor(
    readonly local: Link,
    private readonly defaults: Config['defaults'],
    private readonly onChange: (error?: unknown) => void,
  ) {
    this.home = local;
  }

  /** Settles once the link's sessions are known, at once if it is not up yet. */
  add(link: Link): Promise<void> {
    this.links.push(link);
    link.onUpdate((update) => this.receive(link, update));
    link.onStatus(() => this.subscribe(link).catch(this.onChange));
    return this.subscribe(link);
  }

  get(key: string | null | undefined): Session | undefined {
    return key ? this.byKey.get(key) : undefined;
  }

  on(link: Link, id: string): Session | undefined {
    return this.get(sessionKey(link.host, id));
  }

  /** A session on a host that has not said which sessions it has may only be out of reach. */
  isGone(key: string): boolean {
    return !this.byKey.has(key) && this.listed.has(hostOfKey(key));
  }

  async whenListed(host: string): Promise<void> {
    while (!this.listed.has(host)) await once(this.events, 'listed');
  }

  link(host: string): Link | undefined {
    return this.links.find((link) => link.host === host);
  }

  onSummary(listener: SummaryListener): void {
    this.events.on('summary', listener);
  }

  /** The listener is called when sessions may have been closed. */
  onRemoved(listener: () => void): void {
    this.events.on('removed', listener);
  }

  /** `~/shop`, or `box:~/infra` on another machine. */
  folderLabel(link: Link, folder: string): string {
    const home = link.status.state === 'up' ? link.status.greeting.home : this.homeFolders.get(link.host);
    return onHost(link, home ? tildePath(folder, home) : folder);
  }

  /** The UI makes every new session here, so each gets the config's defaults, and asks before it trusts a folder. */
  async create(link: Link, params: Omit<Params<'create'>, 'trust'>): Promise<Session> {
    return this.adopt(link, await link.call('create', { ...this.defaults, ...params, trust: 'ask' }));
  }

  /** The session for a summary that came as a request's result, which can overtake the update that announces it. */
  adopt(link: Link, summary: Summary): Session {
    return this.on(link, summary.info.id) ?? this.put(link, summary);
  }

  private async subscribe(link: Link): Promise<void> {
    this.changed();
    if (link.status.state !== 'up') return;
    this.homeFolders.set(link.host, link.status.greeting.home);
    const summaries = await link.call('subscribe', {});
    const open = new Set(summaries.map(({ info }) => info.id));
    for (const session of this.sessions)
      if (session.link === link && !open.has(session.id)) this.byKey.delete(session.key);
    for (const summary of summaries) this.put(link, summary).catchUp();
    this.listed.add(link.host);
    this.events.emit('listed');
    this.events.emit('removed');
    this.changed();
  }

  private receive(link: Link, { summaries, snapshots, events }: Update): void {
    for (const [id, patch] of Object.entries(summaries)) {
      const known = this.on(link, id)?.summary;
      if (patch === null) this.remove(link, id);
      else if (known || patch.info) this.put(link, { ...known, ...patch } as Summary);
    }
    for (const [id, state] of Object.entries(snapshots)) this.on(link, id)?.restart(state);
    for (const [id, list] of Object.entries(events)) for (const event of list) this.on(link, id)?.receive(event);
    this.onChange();
  }

  private put(link: Link, summary: Summary): Session {
    const known = this.on(link, summary.info.id);
    const before = known?.summary;
    const session = known ?? new Session(link, summary, this.onChange);
    session.summary = summary;
    this.byKey.set(session.key, session);
    this.changed();
    this.events.emit('summary', session, before);
    return session;
  }

  private remove(link: Link, id: string): void {
    this.byKey.delete(sessionKey(link.host, id));
    this.events.emit('removed');
    this.changed();
  }

  private changed(): void {
    this.sessions = [...this.byKey.values()];
    this.onChange();
  }
}
