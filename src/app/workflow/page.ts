// What the pages of runs, agents and tasks share: a base class, tabs and scrolling.
import type { TypedInput } from '../../screen/input/events.ts';
import type { Size, View } from '../../screen/rows.ts';
import type { Session } from '../model/session.ts';
import type { Overlay } from '../overlays/overlays.ts';
import { scrollStep } from '../overlays/reader.ts';
import type { WorkflowUi } from './item-ref.ts';

/** A view that keeps one session's state current for as long as it is open. */
export abstract class WorkflowPage implements Overlay {
  abstract readonly title: string;
  abstract readonly footer: string;
  private watched: { readonly session: Session; readonly stop: () => void } | undefined;

  constructor(protected readonly ui: WorkflowUi) {}

  abstract draw(size: Size): View;

  /** What the key does, if anything. */
  protected abstract actionFor(key: string): (() => unknown) | undefined;

  /** For a key that has no action. */
  protected abstract move(input: TypedInput): boolean;

  open(): void {
    this.ui.overlays.open(this);
  }

  handle(input: TypedInput): boolean {
    const action = input.type === 'key' ? this.actionFor(input.name) : undefined;
    if (!action) return this.move(input);
    const work = action();
    if (work instanceof Promise) this.ui.attempt(work);
    return true;
  }

  onClose(): void {
    this.watch(undefined);
  }

  protected watch(session: Session | undefined): void {
    if (session === this.watched?.session) return;
    this.watched?.stop();
    this.watched = session && { session, stop: session.watch() };
  }
}

/** The choice that lies `step` on from the current one, going round at either end. */
export const cycle = <Choice>(choices: readonly Choice[], current: Choice, step = 1): Choice =>
  choices.at((choices.indexOf(current) + step) % choices.length) as Choice;

/** The keys that go round a row of tabs. */
export function tabActions<Tab>(
  tabs: readonly Tab[],
  current: Tab,
  show: (tab: Tab) => void,
): Readonly<Record<string, () => void>> {
  const turn = (step: number) => () => show(cycle(tabs, current, step));
  return { tab: turn(1), right: turn(1), 'shift+tab': turn(-1), left: turn(-1) };
}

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
