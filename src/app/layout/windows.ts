// The current workspace, with its room on the screen and its saving.
import type { Link } from '../../link/link.ts';
import type { TypedInput } from '../../screen/input/events.ts';
import type { Rect } from '../../screen/rows.ts';
import { logFailure } from '../../system/log.ts';
import { fits, type Geometry, geometryOf } from './geometry.ts';
import { fromSaved, toSaved } from './saved.ts';
import type { PaneRef, Slot } from './tiling.ts';
import { currentWindow, EMPTY_WORKSPACE, fill, focusedSlot, type Workspace } from './workspace.ts';

const SAVE_AFTER_MS = 200;

/** This client's windows: what they show, how much room they have, and keeping them for the next attach. */
export class Windows {
  workspace: Workspace = EMPTY_WORKSPACE;
  /** The part of the screen that the slots share. */
  room: Rect = { x: 0, y: 0, width: 80, height: 23 };
  /** By slot, what was typed while its pane was still being made. */
  readonly starting = new Map<number, TypedInput[]>();
  private unsaved: NodeJS.Timeout | undefined;

  constructor(private readonly local: Link) {}

  /** `own` is the layout that this UI had before it restarted itself. The server's may be another UI's. */
  async restore(own?: unknown): Promise<void> {
    this.workspace = fromSaved(own ?? (await this.local.call('layout', {})));
  }

  get focused(): Slot {
    return focusedSlot(this.workspace);
  }

  /** Whether only the focused pane shows, by the user's choice or for lack of room. */
  get isZoomed(): boolean {
    const window = currentWindow(this.workspace);
    return window.kind === 'split' && (this.workspace.zoomed || !fits(window, this.room));
  }

  get geometry(): Geometry {
    return geometryOf(this.isZoomed ? this.focused : currentWindow(this.workspace), this.room);
  }

  change(step: (workspace: Workspace) => Workspace): void {
    const before = this.workspace;
    this.workspace = step(before);
    if (this.workspace !== before)
      this.unsaved ??= setTimeout(
        () => this.save().catch(logFailure('warn', 'The layout was not saved')),
        SAVE_AFTER_MS,
      );
  }

  /** Fills the focused slot once what the pane shows exists, and returns what was typed there meanwhile. */
  async fillWith(making: Promise<PaneRef>): Promise<TypedInput[]> {
    const { id } = this.focused;
    const typed: TypedInput[] = [];
    this.starting.set(id, typed);
    try {
      const pane = await making;
      this.change((workspace) => fill(workspace, id, pane));
      return typed;
    } finally {
      this.starting.delete(id);
    }
  }

  async save(): Promise<void> {
    if (!this.unsaved) return;
    clearTimeout(this.unsaved);
    this.unsaved = undefined;
    await this.local.call('saveLayout', { layout: toSaved(this.workspace) });
  }
}
