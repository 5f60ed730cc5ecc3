import { randomUUID } from 'node:crypto';
import type { Draft } from '../../editor/editor.ts';
import type { Link } from '../../link/link.ts';
import type { Outgoing } from './outbox.ts';

export interface Unsent {
  readonly drafts: readonly Draft[];
  readonly outbox: readonly Outgoing[];
}

interface Whole extends Unsent {
  readonly revision: string;
}

/** The drafts of one revision without their chips, so that typing beside an image does not store it again. */
interface Typed {
  readonly revision: string;
  readonly drafts: readonly Pick<Draft, 'text' | 'caret'>[];
}

const draftKey = (sessionKey: string): string => `draft:${sessionKey}`;
const typedKey = (sessionKey: string): string => `typed:${sessionKey}`;

/** What the user has written to one session and that session has not yet accepted, kept by the local server. */
export class DraftStore {
  private stored: { readonly revision: string; readonly bulk: readonly unknown[] } | undefined;

  constructor(
    private readonly local: Link,
    private readonly sessionKey: string,
  ) {}

  async load(): Promise<Unsent> {
    const keys = [draftKey(this.sessionKey), typedKey(this.sessionKey)];
    const values = await Promise.all(keys.map((key) => this.local.call('kept', { key })));
    const [whole, typed] = values as [Whole | null, Typed | null];
    if (!whole) return { drafts: [], outbox: [] };
    const newer = typed?.revision === whole.revision ? typed.drafts : [];
    return { drafts: whole.drafts.map((draft, index) => ({ ...draft, ...newer[index] })), outbox: whole.outbox };
  }

  async save(unsent: Unsent): Promise<void> {
    try {
      await this.local.call('keep', this.entryFor(unsent));
    } catch (error) {
      this.stored = undefined;
      throw error;
    }
  }

  private entryFor({ drafts, outbox }: Unsent): { key: string; value: Whole | Typed | null } {
    const bulk = [...drafts.flatMap(({ chips }) => [...chips, 'end of draft']), ...outbox];
    const { stored } = this;
    if (drafts.some(({ chips }) => chips.length > 0) && stored && isSame(stored.bulk, bulk)) {
      const typed = drafts.map(({ text, caret }) => ({ text, caret }));
      return { key: typedKey(this.sessionKey), value: { revision: stored.revision, drafts: typed } };
    }
    const revision = randomUUID();
    this.stored = { revision, bulk };
    return { key: draftKey(this.sessionKey), value: bulk.length > 0 ? { revision, drafts, outbox } : null };
  }
}

const isSame = (left: readonly unknown[], right: readonly unknown[]): boolean =>
  left.length === right.length && left.every((entry, index) => entry === right[index]);
