import { randomUUID } from 'node:crypto';
import type { Draft } from '../editor/editor.ts';
import type { Unsent } from '../editor/unsent.ts';
import type { Store } from '../store/store.ts';
import type { ProcessId } from '../system/processes.ts';

/** Drafts without their chips, so that typing beside an image does not store it again. */
export type Typed = readonly Pick<Draft, 'text' | 'caret'>[];

/** One UI's share of one session. */
interface Slot {
  readonly session: string;
  readonly ui: ProcessId;
  readonly hasOutbox: boolean;
}

/** Typing counts only for the whole of the same revision. */
type Revised<Value> = Value & { readonly revision: string };

const INDEX = 'unsent';

const wholeKey = (session: string, { pid, startTime }: ProcessId): string => `draft:${session}:${pid}:${startTime}`;
const typedKey = (session: string, ui: ProcessId): string => `typed:${wholeKey(session, ui)}`;
const isSlotOf = (slot: Slot, session: string, ui: ProcessId): boolean =>
  wholeKey(slot.session, slot.ui) === wholeKey(session, ui);

/** Each UI has its own place for what it has not sent, and the next UI to open the session inherits it. */
export class DraftStore {
  /** Spares reading an image back from the disk at each key. */
  private readonly revisions = new Map<string, string>();

  constructor(
    private readonly store: Pick<Store, 'setClientData' | 'getClientData'>,
    private readonly isAlive: (ui: ProcessId) => boolean,
  ) {}

  /** What UIs that have ended left behind. */
  get left(): Omit<Slot, 'ui'>[] {
    return this.slots.filter(({ ui }) => !this.isAlive(ui)).map(({ session, hasOutbox }) => ({ session, hasOutbox }));
  }

  /** Moves what ended UIs left into this one's place, and returns the key that it is then kept under. */
  claim(session: string, ui: ProcessId): string | null {
    const mine = this.slots.filter(
      (slot) => slot.session === session && (isSlotOf(slot, session, ui) || !this.isAlive(slot.ui)),
    );
    if (mine.length === 0) return null;
    const found = mine.map((slot) => this.read(slot));
    const [drafts, outbox] = [found.flatMap((each) => each.drafts), found.flatMap((each) => each.outbox)];
    this.save(session, ui, { drafts, outbox });
    for (const slot of mine) if (!isSlotOf(slot, session, ui)) this.remove(session, slot.ui);
    return wholeKey(session, ui);
  }

  save(session: string, ui: ProcessId, unsent: Unsent): void {
    if (unsent.drafts.length + unsent.outbox.length === 0) this.remove(session, ui);
    else this.write(session, ui, unsent);
  }

  saveTyped(session: string, ui: ProcessId, drafts: Typed): void {
    const key = wholeKey(session, ui);
    const revision = this.revisions.get(key) ?? (this.store.getClientData(key) as Revised<Unsent> | null)?.revision;
    this.store.setClientData(typedKey(session, ui), { drafts, revision });
  }

  /** Drops what ended UIs left for a session. */
  forget(session: string): void {
    for (const slot of this.slots)
      if (slot.session === session && !this.isAlive(slot.ui)) this.remove(session, slot.ui);
  }

  private get slots(): readonly Slot[] {
    return (this.store.getClientData(INDEX) as Slot[] | null) ?? [];
  }

  private read({ session, ui }: Slot): Unsent {
    const whole = this.store.getClientData(wholeKey(session, ui)) as Revised<Unsent> | null;
    const typed = this.store.getClientData(typedKey(session, ui)) as Revised<{ drafts: Typed }> | null;
    if (!whole) return { drafts: [], outbox: [] };
    const newer = typed?.revision === whole.revision ? typed.drafts : [];
    return { drafts: whole.drafts.map((draft, index) => ({ ...draft, ...newer[index] })), outbox: whole.outbox };
  }

  private write(session: string, ui: ProcessId, unsent: Unsent): void {
    const { slots } = this;
    const hasOutbox = unsent.outbox.length > 0;
    // The index goes first, or a crash could leave a file that nothing leads to.
    if (!slots.some((slot) => isSlotOf(slot, session, ui) && slot.hasOutbox === hasOutbox))
      this.store.setClientData(INDEX, [
        ...slots.filter((slot) => !isSlotOf(slot, session, ui)),
        { session, ui, hasOutbox },
      ]);
    const revision = randomUUID();
    this.store.setClientData(wholeKey(session, ui), { ...unsent, revision });
    this.store.setClientData(typedKey(session, ui), null);
    this.revisions.set(wholeKey(session, ui), revision);
  }

  private remove(session: string, ui: ProcessId): void {
    const others = this.slots.filter((slot) => !isSlotOf(slot, session, ui));
    if (others.length === this.slots.length) return;
    for (const key of [typedKey(session, ui), wholeKey(session, ui)]) this.store.setClientData(key, null);
    this.revisions.delete(wholeKey(session, ui));
    this.store.setClientData(INDEX, others.length > 0 ? others : null);
  }
}
