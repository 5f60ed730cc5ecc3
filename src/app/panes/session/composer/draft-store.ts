import type { Unsent } from '../../../../editor/unsent.ts';
import type { Link } from '../../../../link/link.ts';

const NOTHING: Unsent = { drafts: [], outbox: [] };

/** This UI's unsent words for one session, kept by the local server. */
export class DraftStore {
  /** The chips and messages of the last whole save. While they stay the same, only the typing is sent. */
  private storedBulk: readonly unknown[] | undefined;

  constructor(
    private readonly local: Link,
    private readonly key: string,
  ) {}

  async load(): Promise<Unsent> {
    const key = await this.local.call('claimDrafts', { key: this.key });
    return (key && ((await this.local.call('getClientData', { key })) as Unsent | null)) || NOTHING;
  }

  async save(unsent: Unsent): Promise<void> {
    const { local, key, storedBulk } = this;
    const { drafts, outbox } = unsent;
    const bulk = [...drafts.flatMap(({ chips }) => [...chips, 'end of draft']), ...outbox];
    const isOnlyTyping = drafts.some(({ chips }) => chips.length > 0) && storedBulk && isSame(storedBulk, bulk);
    this.storedBulk = bulk;
    try {
      if (isOnlyTyping)
        await local.call('saveDraftTexts', { key, texts: drafts.map(({ text, caret }) => ({ text, caret })) });
      else await local.call('saveDrafts', { key, unsent });
    } catch (error) {
      this.storedBulk = undefined;
      throw error;
    }
  }
}

const isSame = (left: readonly unknown[], right: readonly unknown[]): boolean =>
  left.length === right.length && left.every((entry, index) => entry === right[index]);
