// The pane registry: it opens the panes that the slots name, tells them when they are in view, and frees them.

import { logFailure } from '../../system/log.ts';
import type { PaneRef } from '../layout/tiling.ts';
import { isSamePane, paneId } from '../layout/tiling.ts';
import type { Windows } from '../layout/windows.ts';
import { allSlots, changeSlots, withState } from '../layout/workspace.ts';
import type { Ui } from '../ui.ts';
import type { Pane, PaneKind } from './pane.ts';

interface OpenPane {
  readonly ref: PaneRef;
  readonly pane: Pane;
}

/** There is one pane for each ref, however many windows show it. */
export class PaneRegistry {
  private readonly byId = new Map<string, OpenPane>();
  private readonly visible = new Set<Pane>();

  constructor(
    private readonly ui: Ui,
    private readonly windows: Windows,
    private readonly kinds: readonly PaneKind[],
  ) {}

  /** The pane in the focused slot. */
  get focused(): Pane | undefined {
    return this.open(this.windows.focused.pane);
  }

  /** The pane, if it is open already. */
  find(ref: PaneRef | null): Pane | undefined {
    return ref ? this.byId.get(paneId(ref))?.pane : undefined;
  }

  /** The pane, opened if need be. Nothing for an unknown kind, or while what it shows is out of reach. */
  open(ref: PaneRef | null): Pane | undefined {
    const known = this.find(ref);
    if (known || !ref) return known;
    const pane = this.kindOf(ref)?.open(this.ui, ref);
    if (pane) this.byId.set(paneId(ref), { ref, pane });
    return pane;
  }

  kindOf({ kind }: PaneRef): PaneKind | undefined {
    return this.kinds.find(({ name }) => name === kind);
  }

  /** The hosts that the panes of all windows need. */
  get hosts(): string[] {
    return allSlots(this.windows.workspace).flatMap(({ pane }) => (pane && this.kindOf(pane)?.hostOf?.(pane)) ?? []);
  }

  /** Brings the panes in line with the windows, before a frame. */
  update(): void {
    this.prune();
    const inView = this.windows.geometry.slots.flatMap(({ slot }) => this.open(slot.pane) ?? []);
    for (const pane of inView) this.setVisible(pane, true);
    for (const pane of this.visible) if (!inView.includes(pane)) this.setVisible(pane, false);
    this.saveStates();
  }

  /** Closes the slots of panes that are gone, and frees the panes that nothing needs any more. */
  prune(): void {
    const { windows } = this;
    const isGone = (ref: PaneRef | null): boolean => !!ref && !!this.kindOf(ref)?.isGone?.(this.ui, ref);
    if (allSlots(windows.workspace).some(({ pane }) => isGone(pane)))
      windows.change((workspace) => changeSlots(workspace, (slot) => (isGone(slot.pane) ? undefined : slot)));
    const hasSlot = (ref: PaneRef): boolean => allSlots(windows.workspace).some(({ pane }) => isSamePane(pane, ref));
    for (const entry of this.byId.values()) {
      const { ref } = entry;
      if (isGone(ref) || !(this.kindOf(ref)?.outlivesSlot || hasSlot(ref))) this.ui.attempt(this.free(entry));
    }
  }

  /** Puts each pane's state in the layout at once, and settles when the panes have saved the rest. */
  async close(): Promise<void> {
    this.saveStates();
    for (const pane of this.visible) this.setVisible(pane, false);
    const disposals = [...this.byId.values()].map(async ({ pane }) => pane.dispose?.());
    await Promise.all(disposals.map((disposal) => disposal.catch(logFailure('warn', 'A pane was not saved'))));
  }

  private async free({ ref, pane }: OpenPane): Promise<void> {
    this.byId.delete(paneId(ref));
    this.setVisible(pane, false);
    await pane.dispose?.();
  }

  private setVisible(pane: Pane, isVisible: boolean): void {
    if (this.visible.has(pane) === isVisible) return;
    if (isVisible) this.visible.add(pane);
    else this.visible.delete(pane);
    pane.setVisible?.(isVisible);
  }

  private saveStates(): void {
    for (const { ref, pane } of this.byId.values())
      if (pane.save) this.windows.change((workspace) => withState(workspace, { ...ref, state: pane.save?.() }));
  }
}
