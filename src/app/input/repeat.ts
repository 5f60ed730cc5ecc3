// Key repeat detection, so that a held key answers no question that came after it went down.
import type { KeyInput } from '../../screen/input/events.ts';

/** The longest wait before a held key repeats, which is about 700 ms, with room for a slow link. */
export const REPEAT_DELAY_MS = 800;
/** No finger presses one key twice this fast. */
const BURST_MS = 20;
/** A key that has come this often in a row was held, not pressed again. */
const HELD_FROM_COUNT = 4;

interface Streak {
  readonly name: string;
  readonly since: number;
  readonly lastAt: number;
  readonly count: number;
  /** A hold of the same key that a silence ended. */
  readonly before?: Streak;
}

/** Detects auto-repeat. Terminals report no release, so a key that soon follows itself may still be held down. */
export class KeyRepeat {
  private streak: Streak | undefined;

  /** Returns the key, with `heldSince` if it may be a repeat. */
  mark(key: KeyInput, now: number): KeyInput {
    const last = this.streak?.name === key.name ? this.streak : undefined;
    if (!last || now - last.lastAt >= REPEAT_DELAY_MS) {
      const before = last && last.count >= HELD_FROM_COUNT ? { ...last, before: undefined } : undefined;
      this.streak = { name: key.name, since: now, lastAt: now, count: 1, before };
      return key;
    }
    // Repeats that a stalled link kept back arrive together, and belong to the hold before the silence.
    const { since, count } = (now - last.lastAt < BURST_MS && last.before) || last;
    this.streak = { name: key.name, since, lastAt: now, count: count + 1 };
    return { ...key, heldSince: since };
  }

  /** Makes the repeats of the last key count as older than any question. */
  backdate(): void {
    this.streak &&= { ...this.streak, since: 0 };
  }
}
