import type { TypedInput } from '../../screen/input/events.ts';
import type { Size, View } from '../../screen/rows.ts';
import type { Session } from '../model/session.ts';
import type { Overlay, Ui } from '../ui.ts';

/** A view that keeps one session's state current for as long as it is open. */
export abstract class WatchingView implements Overlay {
  abstract readonly title: string;
  abstract readonly footer: string;
  private watched: { readonly session: Session; readonly stop: () => void } | undefined;

  constructor(protected readonly ui: Ui) {}

  abstract draw(size: Size): View;

  /** What the key does, if anything. */
  protected abstract actionFor(key: string): (() => unknown) | undefined;

  /** For a key that has no action. */
  protected abstract move(input: TypedInput): boolean;

  open(): void {
    this.ui.open(this);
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
