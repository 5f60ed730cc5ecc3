import type { ReactElement } from 'react';
import { Part } from './parts/part.ts';
import type { Row } from './rows.ts';

/** Long enough to outlast a glance at another window while something streams. */
export const FRAMES_KEPT_UNDRAWN = 300;

/**
 * Turns Ink components into rows. Each key has its own small Ink root, because Ink's cost follows the amount of text
 * in a root. A component is a function of its props: state of its own does not bring a new frame.
 */
export class Parts {
  readonly #parts = new Map<string, { readonly part: Part; drawnAt: number }>();
  #frame = 0;

  /** Returns the same array until the type, the width or a prop other than a function changes. */
  draw(key: string, element: ReactElement, width: number): readonly Row[] {
    const entry = this.#parts.get(key) ?? { part: new Part(), drawnAt: 0 };
    this.#parts.set(key, entry);
    entry.drawnAt = this.#frame;
    return entry.part.draw(element, Math.max(1, width));
  }

  /** Call after each frame, to let go of the parts that have left the screen. */
  sweep(): void {
    this.#frame++;
    for (const [key, { part, drawnAt }] of this.#parts) {
      if (this.#frame - drawnAt <= FRAMES_KEPT_UNDRAWN) continue;
      part.unmount();
      this.#parts.delete(key);
    }
  }

  close(): void {
    for (const { part } of this.#parts.values()) part.unmount();
    this.#parts.clear();
  }
}
