import type { TypedInput } from '../../screen/input/events.ts';
import { scrollStep } from '../overlays/reader.ts';

export const stepOf = (input: TypedInput, height: number): number | undefined =>
  input.type === 'key' ? scrollStep(input.name, height) : undefined;

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(most, value));

/** A window on lines that may grow. */
export class Scroll {
  private top = 0;
  private height = 1;
  private lastTop = 0;

  /** While it follows, it stays at the end as lines are added. Scrolling to the end has it follow again. */
  constructor(private follows = false) {}

  view<Line>(lines: readonly Line[], height: number): readonly Line[] {
    this.height = Math.max(1, height);
    this.lastTop = Math.max(0, lines.length - this.height);
    this.top = this.follows ? this.lastTop : clamp(this.top, 0, this.lastTop);
    return lines.slice(this.top, this.top + this.height);
  }

  /** Moves as little as will bring the lines `from` to `to` into the next view, and `from` if not all of them fit. */
  reveal(from: number, to: number, height: number): void {
    this.top = Math.min(from, Math.max(this.top, to + 1 - height));
  }

  handle(input: TypedInput): boolean {
    const step = stepOf(input, this.height);
    if (step === undefined) return false;
    this.top = clamp(this.top + step, 0, this.lastTop);
    this.follows = step > 0 && this.top === this.lastTop;
    return true;
  }
}
