// Stores each UI's drafts and outbox for each session, as client data. A snapshot holds them whole. Typing saves only
// the texts, so that an image beside them is not stored again at each key.
import { randomUUID } from 'node:crypto';
import type { Draft, UnsentMessages } from '../editor/editor.ts';
import type { Store } from '../store/store.ts';
import type { ProcessId } from '../system/processes.ts';

/** Drafts without their chips. */
export type DraftTexts = readonly Pick<Draft, 'text' | 'caret'>[];

/** Says that a UI has a snapshot for a session. */
interface IndexEntry {
  readonly session: string;
  readonly ui: ProcessId;
  readonly hasOutbox: boolean;
}

/** Each snapshot has a new revision. Saved texts carry their snapshot's, and are ignored beside any other. */
type WithRevision<Value> = Value & { readonly revision: string };

const INDEX_KEY = 'unsent';

const snapshotKey = (session: string, { pid, startTime }: ProcessId): string => `draft:${session}:${pid}:${startTime}`;
const textsKey = (session: string, ui: ProcessId): string => `typed:${snapshotKey(session, ui)}`;
const isEntryOf = (entry: IndexEntry, session: string, ui: ProcessId): boolean =>
  snapshotKey(entry.session, entry.ui) === snapshotKey(session, ui);

/** When a UI ends, its drafts are orphaned, and the next UI to open the session claims them. */
export class DraftStore {
  /** A cache of revisions by snapshot key, which spares reading an image back from the disk at each key. */
  private readonly revisions = new Map<string, string>();

  constructor(
    private readonly store: Pick<Store, 'setClientData' | 'getClientData'>,
    private readonly isAlive: (ui: ProcessId) => boolean,
  ) {}

  /** The sessions for which an ended UI left something. */
  get orphaned(): Omit<IndexEntry, 'ui'>[] {
    return this.entries.filter(({ ui }) => !this.isAlive(ui)).map(({ session, hasOutbox }) => ({ session, hasOutbox }));
  }

  /** Merges a session's orphaned drafts into this UI's, and returns the key of the merged snapshot. */
  claim(session: string, ui: ProcessId): string | null {
    const claimed = this.entries.filter(
      (entry) => entry.session === session && (isEntryOf(entry, session, ui) || !this.isAlive(entry.ui)),
    );
    if (claimed.length === 0) return null;
    const found = claimed.map((entry) => this.read(entry));
    const [drafts, outbox] = [found.flatMap((each) => each.drafts), found.flatMap((each) => each.outbox)];
    this.save(session, ui, { drafts, outbox });
    for (const entry of claimed) if (!isEntryOf(entry, session, ui)) this.remove(session, entry.ui);
    return snapshotKey(session, ui);
  }

  save(session: string, ui: ProcessId, unsent: UnsentMessages): void {
    if (unsent.drafts.length + unsent.outbox.length === 0) this.remove(session, ui);
    else this.write(session, ui, unsent);
  }

  saveTexts(session: string, ui: ProcessId, drafts: DraftTexts): void {
    const key = snapshotKey(session, ui);
    const revision =
      this.revisions.get(key) ?? (this.store.getClientData(key) as WithRevision<UnsentMessages> | null)?.revision;
    this.store.setClientData(textsKey(session, ui), { drafts, revision });
  }

  discardOrphaned(session: string): void {
    for (const entry of this.entries)
      if (entry.session === session && !this.isAlive(entry.ui)) this.remove(session, entry.ui);
  }

  private get entries(): readonly IndexEntry[] {
    return (this.store.getClientData(INDEX_KEY) as IndexEntry[] | null) ?? [];
  }

  private read({ session, ui }: IndexEntry): UnsentMessages {
    const snapshot = this.store.getClientData(snapshotKey(session, ui)) as WithRevision<UnsentMessages> | null;
    const texts = this.store.getClientData(textsKey(session, ui)) as WithRevision<{ drafts: DraftTexts }> | null;
    if (!snapshot) return { drafts: [], outbox: [] };
    const newer = texts?.revision === snapshot.revision ? texts.drafts : [];
    return { drafts: snapshot.drafts.map((draft, index) => ({ ...draft, ...newer[index] })), outbox: snapshot.outbox };
  }

  private write(session: string, ui: ProcessId, unsent: UnsentMessages): void {
    const { entries } = this;
    const hasOutbox = unsent.outbox.length > 0;
    // The index goes first, or a crash could leave a file that nothing leads to.
    if (!entries.some((entry) => isEntryOf(entry, session, ui) && entry.hasOutbox === hasOutbox))
      this.store.setClientData(INDEX_KEY, [
        ...entries.filter((entry) => !isEntryOf(entry, session, ui)),
        { session, ui, hasOutbox },
      ]);
    const revision = randomUUID();
    this.store.setClientData(snapshotKey(session, ui), { ...unsent, revision });
    this.store.setClientData(textsKey(session, ui), null);
    this.revisions.set(snapshotKey(session, ui), revision);
  }

  private remove(session: string, ui: ProcessId): void {
    const others = this.entries.filter((entry) => !isEntryOf(entry, session, ui));
    if (others.length === this.entries.length) return;
    for (const key of [textsKey(session, ui), snapshotKey(session, ui)]) this.store.setClientData(key, null);
    this.revisions.delete(snapshotKey(session, ui));
    this.store.setClientData(INDEX_KEY, others.length > 0 ? others : null);
  }
}
