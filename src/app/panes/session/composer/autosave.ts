import type { Ui } from '../../../ui.ts';

const SAVE_DELAY_MS = 400;

/** Saves a little after a change, and never before what was stored earlier has been read. */
export class Autosave {
  private timer: NodeJS.Timeout | undefined;
  private isDirty = false;
  private saving: Promise<void> = Promise.resolve();

  constructor(
    private readonly ui: Ui,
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
