import type { TypedInput } from '../screen/input/events.ts';
import type { Rect } from '../screen/rows.ts';
import { fits, type Geometry, geometryOf } from './layout/geometry.ts';
import { fromSaved, toSaved } from './layout/saved.ts';
import type { Slot } from './layout/tiling.ts';
import {
  allSlots,
  changeSlots,
  currentWindow,
  EMPTY_WORKSPACE,
  fill,
  focusedSlot,
  type Workspace,
} from './layout/workspace.ts';
import type { Hosts } from './model/hosts.ts';
import type { Session } from './model/session.ts';

const SAVE_AFTER_MS = 200;

/** This client's windows: what they show, how much room they have, and keeping them for the next attach. */
export class Windows {
  workspace: Workspace = EMPTY_WORKSPACE;
  /** Where the panes were last drawn. */
  room: Rect = { x: 0, y: 0, width: 80, height: 23 };
  /** By slot, what was typed while its session was still being made. */
  readonly starting = new Map<number, TypedInput[]>();
  private readonly watches = new Map<Session, () => void>();
  private unsaved: NodeJS.Timeout | undefined;

  constructor(private readonly hosts: Hosts) {}

  async restore(): Promise<void> {
    this.workspace = fromSaved(await this.hosts.local.call('layout', {}));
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

  get visible(): Session[] {
    return this.geometry.slots.flatMap(({ slot }) => this.hosts.get(slot.session) ?? []);
  }

  change(step: (workspace: Workspace) => Workspace): void {
    const before = this.workspace;
    this.workspace = step(before);
    if (this.workspace !== before) this.unsaved ??= setTimeout(() => this.save().catch(() => {}), SAVE_AFTER_MS);
  }

  /** Fills the focused slot once the session exists, and returns what was typed there meanwhile. */
  async fillWith(making: Promise<Session>): Promise<{ session: Session; typed: TypedInput[] }> {
    const { id } = this.focused;
    const typed: TypedInput[] = [];
    this.starting.set(id, typed);
    try {
      const session = await making;
      this.change((workspace) => fill(workspace, id, session.key));
      return { session, typed };
    } finally {
      this.starting.delete(id);
    }
  }

  /** Closes the panes of sessions that have been closed. */
  dropGone(): void {
    const isGone = ({ session }: Slot): boolean => session !== null && this.hosts.isGone(session);
    if (allSlots(this.workspace).some(isGone))
      this.change((workspace) => changeSlots(workspace, (slot) => (isGone(slot) ? undefined : slot)));
  }

  /** Before each frame: only the sessions in view are watched. */
  settle(room: Rect): void {
    this.room = room;
    this.dropGone();
    const { visible } = this;
    for (const session of visible) if (!this.watches.has(session)) this.watches.set(session, session.watch());
    for (const [session, unwatch] of this.watches) {
      if (visible.includes(session)) continue;
      unwatch();
      this.watches.delete(session);
    }
  }

  async save(): Promise<void> {
    if (!this.unsaved) return;
    clearTimeout(this.unsaved);
    this.unsaved = undefined;
    await this.hosts.local.call('saveLayout', { layout: toSaved(this.workspace) });
  }
}
