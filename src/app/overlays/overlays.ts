// Overlays: the pages and dialogs in front of the panes.
import type { TypedInput } from '../../screen/input/events.ts';
import type { Row, Size, Span, View } from '../../screen/rows.ts';

/** A page in front of the panes, under a title line. It has the keyboard, and an Esc that it leaves alone closes it. */
export interface Overlay {
  readonly title: string;
  /** The keys that work in it, for the bottom line. */
  readonly footer: string;
  /** A dialog stands at the bottom, as tall as its rows and with no title line, and the panes show above it. */
  readonly isDialog?: boolean;
  /** Called before each frame that draws it. */
  update?(): void;
  draw(size: Size): View;
  /** Returns whether it used the input. The wheel arrives as `up` and `down`. */
  handle(input: TypedInput): boolean;
  onClose?(): void;
}

export interface PickerEntry<Value> {
  readonly value: Value;
  readonly label: string;
  readonly mark?: Span;
  readonly note?: string;
}

type PickerEntries<Value> = readonly PickerEntry<Value>[];

/** What a picker lists, and how. */
export interface Picker<Value> {
  readonly title: string;
  /** A list to filter fuzzily, or a function that does its own searching, and may show the first rows early. */
  readonly entries:
    | PickerEntries<Value>
    | ((query: string, showSoFar: (found: PickerEntries<Value>) => void) => Promise<PickerEntries<Value>>);
  readonly query?: string;
  readonly placeholder?: string;
  readonly empty?: string;
  /** What Tab puts in the query for an entry. */
  readonly complete?: (value: Value) => string;
  readonly preview?: (value: Value, width: number) => Promise<readonly Row[]>;
}

interface OpenOverlay {
  readonly overlay: Overlay;
  readonly onDismiss?: () => void;
}

const CLOSING_KEYS = ['escape', 'ctrl+c'];

/** The stack of pages and dialogs. Only the top one shows, and under a dialog the page that it came from. */
export class Overlays {
  /** What the user is doing as an overlay opens: pressing a key after the prefix, or writing in a composer. */
  cause: 'command' | 'typing' | undefined;
  private stack: readonly OpenOverlay[] = [];

  constructor(private readonly onChange: () => void) {}

  get top(): Overlay | undefined {
    return this.stack.at(-1)?.overlay;
  }

  /** The top one that covers the panes. */
  get page(): Overlay | undefined {
    return this.stack.findLast(({ overlay }) => !overlay.isDialog)?.overlay;
  }

  /** Returns the function that closes it. `onDismiss` is called however it closes. */
  open(overlay: Overlay, onDismiss?: () => void): () => void {
    this.cause = undefined;
    this.stack = [...this.stack, { overlay, onDismiss }];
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
      this.open(overlay, () => resolve(undefined));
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
    for (const { overlay } of this.stack.toReversed()) this.close(overlay);
  }

  private close(overlay: Overlay): void {
    const open = this.stack.find((each) => each.overlay === overlay);
    if (!open) return;
    this.stack = this.stack.filter((other) => other !== open);
    overlay.onClose?.();
    open.onDismiss?.();
    this.onChange();
  }
}
