// An Ink root that renders into memory, and the click targets of what it rendered.

import { PassThrough, Writable } from 'node:stream';
import chalk from 'chalk';
import { type DOMElement, type Instance, measureElement, render } from 'ink';
import { Component, createContext, type ReactElement, type ReactNode } from 'react';
import type { Target } from '../rows.ts';

const SIXTEEN_COLORS = 1;
const NO_INPUT = new PassThrough();

/** An Ink root that draws into memory. */
export class Root {
  readonly boxes: ClickableBoxes = new Map();
  readonly #screen = new MemoryScreen();
  #ink: Instance | undefined;
  #failure: { readonly error: unknown } | undefined;

  /** Returns Ink's output, or throws what the component threw. */
  render(element: ReactElement, width: number): string {
    this.#screen.columns = width;
    withColors(() => this.#commit(element));
    if (this.#failure) throw this.#failure.error;
    return this.#screen.output;
  }

  unmount(): void {
    this.#ink?.unmount();
  }

  #commit(element: ReactElement): void {
    const tree = (
      <ClickableBoxesContext value={this.boxes}>
        <Boundary onError={this.#fail}>{element}</Boundary>
      </ClickableBoxesContext>
    );
    if (this.#ink) {
      this.#ink.rerender(tree);
      return;
    }
    // `debug` makes Ink write each whole frame at once, with no throttle and no cursor movement.
    this.#ink = render(tree, {
      stdout: this.#screen,
      stderr: this.#screen,
      stdin: NO_INPUT,
      debug: true,
      interactive: false,
      patchConsole: false,
      exitOnCtrlC: false,
      isScreenReaderEnabled: false,
    });
  }

  readonly #fail = (error: unknown): void => {
    this.#failure = { error };
  };
}

/** Forces colours on. Ink's chalk judges by the real stdout, but here that is for the writer to judge. */
function withColors(draw: () => void): void {
  const { level } = chalk;
  chalk.level = SIXTEEN_COLORS;
  try {
    draw();
  } finally {
    chalk.level = level;
  }
}

class MemoryScreen extends Writable {
  columns = 1;
  // Without a height, Ink would ask the real terminal for its size.
  readonly rows = 1;
  output = '';

  override write(output: string): boolean {
    this.output = output;
    return true;
  }
}

interface BoundaryProps {
  readonly onError: (error: unknown) => void;
  readonly children: ReactNode;
}

/** Keeps an error from Ink's own boundary, which would print a stack trace. */
class Boundary extends Component<BoundaryProps> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.onError(error);
  }

  override render(): ReactNode {
    return this.state.failed ? null : this.props.children;
  }
}

/** The boxes of one Ink root that do something when clicked. */
export type ClickableBoxes = Map<DOMElement, () => void>;

export const ClickableBoxesContext = createContext<ClickableBoxes | undefined>(undefined);

/** The targets on each line that has any. A box comes after the boxes around it, so that it gets the click. */
export function targetsByLine(boxes: ClickableBoxes): Map<number, Target[]> {
  const lines = new Map<number, Target[]>();
  for (const [box, onClick] of [...boxes].sort(([a], [b]) => depth(a) - depth(b))) {
    const { x, y, width, height } = measureElement(box);
    const target = { from: x, to: x + width, onClick };
    for (let line = y; line < y + height; line++) lines.set(line, [...(lines.get(line) ?? []), target]);
  }
  return lines;
}

export const sameTargets = (a: readonly Target[] = [], b: readonly Target[] = []): boolean =>
  a.length === b.length &&
  a.every(
    ({ from, to, onClick }, index) => from === b[index]?.from && to === b[index].to && onClick === b[index].onClick,
  );

const depth = (box: DOMElement): number => (box.parentNode ? depth(box.parentNode) + 1 : 0);
