// The reader, which is a pager for anything long, and the keys that scroll.
import type { TypedInput } from '../../screen/input/events.ts';
import type { Row, Size, View } from '../../screen/rows.ts';
import type { Overlay } from './overlays.ts';

/** A page to read and scroll. */
export class Reader implements Overlay {
  private top = 0;
  private height = 1;
  private length = 0;

  constructor(
    readonly title: string,
    private readonly rows: (width: number) => readonly Row[],
    readonly onClose?: () => void,
  ) {}

  get footer(): string {
    if (this.length <= this.height) return 'Esc closes';
    return `↑↓ PgUp PgDn scroll · Esc closes · ${this.top + 1}–${Math.min(this.length, this.top + this.height)} of ${this.length}`;
  }

  draw({ width, height }: Size): View {
    const rows = this.rows(width);
    this.height = height;
    this.length = rows.length;
    this.top = Math.max(0, Math.min(this.top, rows.length - height));
    return { rows: rows.slice(this.top, this.top + height) };
  }

  handle(input: TypedInput): boolean {
    const by =
      input.type === 'key' ? scrollStep(input.name === 'space' ? 'pagedown' : input.name, this.height) : undefined;
    this.top = Math.max(0, this.top + (by ?? 0));
    return by !== undefined;
  }
}

/** How many lines a key moves through a list with pages of this height. */
export function scrollStep(key: string, height: number): number | undefined {
  const page = Math.max(1, height - 1);
  const steps: Record<string, number> = {
    up: -1,
    'ctrl+p': -1,
    down: 1,
    'ctrl+n': 1,
    pageup: -page,
    pagedown: page,
    home: -Infinity,
    end: Infinity,
  };
  return steps[key];
}
