// The guard against accidental answers.
import type { KeyInput } from '../../screen/input/events.ts';

/** A click or a key this soon after a question appears was meant for whatever stood there before. */
export const GUARD_MS = 500;

/** Decides whether a key or a click can be meant for a question, by when the question came on the screen. */
export class Guard {
  /** When it was first drawn. */
  private shownAt: number | undefined;
  /** When the user moved on to its present step. */
  private stepAt = -Infinity;
  /** When the user could first read it, where that was not in this view. */
  private knownSince: number | undefined;

  get takesClicks(): boolean {
    return this.shownAt !== undefined && Date.now() - Math.max(this.shownAt, this.stepAt) >= GUARD_MS;
  }

  /** A held key is judged by when it went down, so that it can't answer what appeared since. */
  takesKey({ heldSince }: KeyInput): boolean {
    const since = this.knownSince ?? this.shownAt ?? Infinity;
    return (heldSince ?? Date.now()) - since >= GUARD_MS && (heldSince === undefined || heldSince > this.stepAt);
  }

  noteShown(): void {
    this.shownAt ??= Date.now();
  }

  noteStep(): void {
    this.stepAt = Date.now();
  }

  /** Starts again, for a question that is about to be drawn anew. */
  reset(knownSince?: number): void {
    this.shownAt = undefined;
    this.knownSince = knownSince;
  }
}
