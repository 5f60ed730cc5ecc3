// Parts: the Ink components on the screen, each drawn into rows and cached.
import { cloneElement, type ReactElement } from 'react';
import { log } from '../system/log.ts';
import { errorText, oneLine } from '../text/format.ts';
import { truncate } from './measure.ts';
import { parseLine } from './parts/parse.ts';
import { Root, sameTargets, targetsByLine } from './parts/root.tsx';
import { type Row, textRow } from './rows.ts';

/** How long a part is kept off the screen: long enough for a glance at another window while something streams. */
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
    const entry = this.#parts.getOrInsertComputed(key, () => ({ part: new Part(), drawnAt: 0 }));
    entry.drawnAt = this.#frame;
    return entry.part.draw(element, Math.max(1, width));
  }

  /** Unmounts the parts that have left the screen. Call it after each frame. */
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

type Props = Readonly<Record<string, unknown>>;
type Handler = (...values: unknown[]) => unknown;

/** One component, and the rows that it drew last. */
class Part {
  #root = new Root();
  #element: ReactElement<Props> | undefined;
  #width = 0;
  #rows: readonly Row[] = [];
  #rowsByLine = new Map<string, Row[]>();
  readonly #handlers = new Map<string, Handler>();

  draw(element: ReactElement, width: number): readonly Row[] {
    const [previous, next] = [this.#element, element as ReactElement<Props>];
    this.#element = next;
    if (previous && width === this.#width && looksSame(previous, next)) return this.#rows;
    this.#width = width;
    const rows = this.#render(next, width);
    if (rows.length !== this.#rows.length || rows.some((row, y) => row !== this.#rows[y])) this.#rows = rows;
    return this.#rows;
  }

  unmount(): void {
    this.#root.unmount();
  }

  #render(element: ReactElement<Props>, width: number): readonly Row[] {
    try {
      return this.#toRows(this.#root.render(this.#withStableHandlers(element), width));
    } catch (error) {
      log.error('Could not draw a component', error);
      this.#root.unmount();
      this.#root = new Root();
      return [textRow(truncate(`✕ Could not draw this: ${oneLine(errorText(error))}`, width), { color: 'red' })];
    }
  }

  /** Wraps each function prop, so that a click reaches the newest one even if its element was never rendered. */
  #withStableHandlers(element: ReactElement<Props>): ReactElement {
    const names = Object.keys(element.props).filter((name) => typeof element.props[name] === 'function');
    return cloneElement(element, Object.fromEntries(names.map((name) => [name, this.#handler(name)])));
  }

  #handler(name: string): Handler {
    const handler: Handler = (...values) => (this.#element?.props[name] as Handler | undefined)?.(...values);
    return this.#handlers.getOrInsert(name, handler);
  }

  #toRows(output: string): Row[] {
    const targets = targetsByLine(this.#root.boxes);
    const known = this.#rowsByLine;
    this.#rowsByLine = new Map();
    return (output === '' ? [] : output.split('\n')).map((line, y) => {
      const row = known.get(line)?.find((old) => sameTargets(old.targets, targets.get(y))) ?? {
        spans: parseLine(line),
        ...(targets.has(y) && { targets: targets.get(y) }),
      };
      this.#rowsByLine.getOrInsert(line, []).push(row);
      return row;
    });
  }
}

function looksSame(a: ReactElement<Props>, b: ReactElement<Props>): boolean {
  if (a.type !== b.type || a.key !== b.key) return false;
  return Object.keys({ ...a.props, ...b.props }).every((name) => sameProp(a.props[name], b.props[name]));
}

const sameProp = (a: unknown, b: unknown): boolean =>
  Object.is(a, b) || (typeof a === 'function' && typeof b === 'function');
