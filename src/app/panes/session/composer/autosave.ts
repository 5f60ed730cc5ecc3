// Autosave of a composer's drafts and outbox, and the requests that store them.
import type { UnsentMessages } from '../../../../editor/editor.ts';
import type { Link } from '../../../../link/link.ts';
import type { Feedback } from '../../../ui.ts';

const SAVE_DELAY_MS = 400;

/** Saves a little after a change, and never before what was stored earlier has been read. */
export class Autosave {
  private timer: NodeJS.Timeout | undefined;
  private isDirty = false;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly ui: Pick<Feedback, 'attempt'>,
    private readonly loaded: Promise<void>,
    private readonly save: () => Promise<void>,
  ) {}

  /** Later changes don't put the save off, so steady typing is saved too. */
  soon(): void {
    this.isDirty = true;
    this.timer ??= setTimeout(() => this.now(), SAVE_DELAY_MS).unref();
  }

  now(): void {
    this.isDirty = true;
    this.ui.attempt(this.flush());
  }

  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    // What can't be read must not stop what is written now from being saved.
    await Promise.allSettled([this.loaded]);
    if (this.isDirty) {
      this.isDirty = false;
      this.saving = this.save().catch((error) => {
        this.isDirty = true;
        throw error;
      });
    }
    await this.saving;
  }
}

const NOTHING: UnsentMessages = { drafts: [], outbox: [] };

/** This UI's drafts and outbox for one session, kept by the local server. */
export class SavedDrafts {
  /** The chips and messages of the last whole save. While they stay the same, only the typing is sent. */
  private storedBulk: readonly unknown[] | undefined;

  constructor(
    private readonly local: Link,
    private readonly key: string,
  ) {}

  async load(): Promise<UnsentMessages> {
    const key = await this.local.call('claimDrafts', { key: this.key });
    return (key && ((await this.local.call('getClientData', { key })) as UnsentMessages | null)) || NOTHING;
  }

  async save(unsent: UnsentMessages): Promise<void> {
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
