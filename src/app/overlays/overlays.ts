import type { TypedInput } from '../../screen/input/events.ts';
import type { Overlay } from '../ui.ts';

const CLOSING_KEYS = ['escape', 'ctrl+c'];

/** The pages in front of the panes. Only the top one shows, and under a sheet the one that it came from. */
export class Overlays {
  /** What the user is doing as an overlay opens: pressing a key after the prefix, or writing in a composer. */
  cause: 'command' | 'typing' | undefined;
  private stack: readonly Overlay[] = [];
  private readonly dismissals = new WeakMap<Overlay, () => void>();

  constructor(private readonly onChange: () => void) {}

  get top(): Overlay | undefined {
    return this.stack.at(-1);
  }

  /** The top one that covers the panes. */
  get page(): Overlay | undefined {
    return this.stack.findLast(({ isDialog }) => !isDialog);
  }

  open(overlay: Overlay): () => void {
    this.cause = undefined;
    this.stack = [...this.stack, overlay];
    this.onChange();
    return () => this.close(overlay);
  }

  /** Opens an overlay that ends with a value, or with nothing when it is closed first. */
  ask<Value>(make: (finish: (value?: Value) => void) => Overlay): Promise<Value | undefined> {
    return new Promise((resolve) => {
      const overlay = make((value) => {
        resolve(value);
        this.close(overlay);
      });
      this.dismissals.set(overlay, () => resolve(undefined));
      this.open(overlay);
    });
  }

  handle(input: TypedInput): void {
    const { top } = this;
    if (top && !top.handle(input) && input.type === 'key' && CLOSING_KEYS.includes(input.name)) this.close(top);
  }

  /** Runs the command of a key after the prefix, in place of whatever is open. */
  runCommand(run: () => void): void {
    this.closeAll();
    this.cause = 'command';
    run();
    this.cause = undefined;
  }

  closeAll(): void {
    this.cause = undefined;
    for (const overlay of this.stack.toReversed()) this.close(overlay);
  }

  private close(overlay: Overlay): void {
    if (!this.stack.includes(overlay)) return;
    this.stack = this.stack.filter((other) => other !== overlay);
    overlay.onClose?.();
    this.dismissals.get(overlay)?.();
    this.onChange();
  }
}
