import { cloneElement, type ReactElement } from 'react';
import { errorText, oneLine } from '../../text/format.ts';
import { truncate } from '../measure.ts';
import { type Row, textRow } from '../rows.ts';
import { parseLine } from './parse.ts';
import { Root } from './root.tsx';
import { sameTargets, targetsByLine } from './targets.ts';

type Props = Readonly<Record<string, unknown>>;
type Handler = (...values: unknown[]) => unknown;

/** One component, and the rows that it drew last. */
export class Part {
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
      this.#root.unmount();
      this.#root = new Root();
      return [textRow(truncate(`✕ Could not draw this: ${oneLine(errorText(error))}`, width), { color: 'red' })];
    }
  }

  /** A click must reach the newest function, even when the element that brought it was never rendered. */
  #withStableHandlers(element: ReactElement<Props>): ReactElement {
    const names = Object.keys(element.props).filter((name) => typeof element.props[name] === 'function');
    return cloneElement(element, Object.fromEntries(names.map((name) => [name, this.#handler(name)])));
  }

  #handler(name: string): Handler {
    const handler =
      this.#handlers.get(name) ?? ((...values) => (this.#element?.props[name] as Handler | undefined)?.(...values));
    this.#handlers.set(name, handler);
    return handler;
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
      const alike = this.#rowsByLine.get(line) ?? [];
      alike.push(row);
      this.#rowsByLine.set(line, alike);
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
