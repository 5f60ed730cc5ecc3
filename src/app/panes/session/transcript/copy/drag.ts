// Mouse selection in a transcript.
import type { MouseInput } from '../../../../../screen/input/events.ts';
import type { Point } from '../../../../../screen/rows.ts';
import { type Cell, compareCells, END, indexOfPosition } from '../position.ts';
import type { Viewport } from '../viewport.ts';
import { type Selection, selectionBetween } from './selection.ts';

const EDGE_SCROLL_MILLISECONDS = 50;

/** A selection made with the mouse, from the press to the release. */
export class Drag {
  selection: Selection | undefined;
  private readonly anchor: Cell | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly viewport: Viewport,
    press: MouseInput,
    private readonly redraw: () => void,
  ) {
    this.anchor = this.cellAt(press);
  }

  /** A terminal reports nothing while the mouse rests, so past an edge a timer keeps the view moving. */
  move(point: Point): void {
    this.stop();
    const { viewport } = this;
    const overshoot = point.y < 0 ? point.y : Math.max(0, point.y - viewport.height + 1);
    const top = viewport.lines[0]?.position;
    if (overshoot !== 0) viewport.scroll(overshoot);
    const head = this.cellAt(point);
    if (!this.anchor || !head) return;
    if (this.selection || compareCells(this.anchor, head) !== 0) this.selection = selectionBetween(this.anchor, head);
    const hasScrolled = top && indexOfPosition(viewport.lines, top) !== 0;
    if (!hasScrolled) return;
    this.timer = setTimeout(() => {
      this.move(point);
      this.redraw();
    }, EDGE_SCROLL_MILLISECONDS);
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private cellAt({ x, y }: Point): Cell | undefined {
    const { lines } = this.viewport;
    const line = lines[Math.max(0, Math.min(y, lines.length - 1))];
    const column = y < 0 ? 0 : y >= lines.length ? END.column : Math.max(0, x);
    return line && { ...line.position, column };
  }
}
