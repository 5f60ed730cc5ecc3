import type { Run } from '../../workflow/types.ts';
import type { Ui } from '../ui.ts';

const REDRAW_EVERY_MS = 250;

/** Holds a busy run still between redraws, so that what it costs to draw doesn't grow with its updates. */
export class PacedRun {
  private shown: Run | undefined;
  private holding: NodeJS.Timeout | undefined;

  constructor(private readonly ui: Pick<Ui, 'redraw'>) {}

  /** A change of status is never held back. */
  take(latest: Run): Run {
    if (this.shown === latest) return latest;
    if (this.holding && this.shown?.status === latest.status && this.shown.taskId === latest.taskId) return this.shown;
    this.shown = latest;
    this.holding ??= setTimeout(() => {
      this.holding = undefined;
      this.ui.redraw();
    }, REDRAW_EVERY_MS).unref();
    return latest;
  }
}
