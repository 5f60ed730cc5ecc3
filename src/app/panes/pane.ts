// What a slot can hold. Each kind of pane is one folder beside this file, and one line in `kinds.ts`.
import type { TitleInfo } from '../../components/pane-title.tsx';

import type { TypedInput } from '../../screen/input/events.ts';
import type { Rect } from '../../screen/rows.ts';
import type { Drawing } from '../frame/region.ts';
import type { PaneRef } from '../layout/tiling.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';

/** How a pane stands in a frame. A focused pane has no keyboard while a dialog shows. */
export type PaneFocus = 'none' | 'focused' | 'keyboard';

/** The rows that a slot keeps for the title, above its pane. */
export const TITLE_HEIGHT = 1;

export interface Pane {
  /** The session that it is about. The sidebar marks it, and a split starts in its folder. */
  readonly session?: Session;
  /** Whether the user is in the middle of a text here. A dialog that would interrupt their typing is cancelled. */
  readonly hasDraft?: boolean;

  /** What its top line says. */
  title(): Pick<TitleInfo, 'name'> & Partial<TitleInfo>;
  /** Fills the room below its title. It sends no request and moves no focus: that belongs in `update`. */
  draw(rect: Rect, focus: PaneFocus): Drawing;
  /** Returns whether it used the input. A key that it leaves alone may run a command. */
  handle(input: TypedInput): boolean;
  /** A little JSON to keep in the layout. Its kind's `open` gets it back at the next attach. */
  save?(): unknown;

  /** Takes text that went to an overlay first. It is only ever typing, and must not answer or run anything. */
  type?(inputs: readonly TypedInput[]): void;
  /** Called before each frame that draws it, with what `draw` will get. */
  update?(rect: Rect, focus: PaneFocus): void;
  /** Called when its slot comes into view, and when it leaves or the UI ends. A timer belongs between the two. */
  setVisible?(isVisible: boolean): void;
  /** Called once, when it is freed or the UI ends. It settles when anything unsaved is safe. */
  dispose?(): void | Promise<void>;
}

/** Opens the panes of one kind. */
export interface PaneKind {
  /** The `kind` of their refs. Layouts store it, so it never changes. */
  readonly name: string;
  /** Whether a pane is kept when no slot holds it, until it is gone. Otherwise it is freed with its last slot. */
  readonly outlivesSlot?: boolean;
  /** Gives nothing while what the pane shows is out of reach. `ref.state` comes from a file, so check it. */
  open(ui: Ui, ref: PaneRef): Pane | undefined;
  /** Whether what a pane shows has gone for good. Its slots are then closed, and it is freed. */
  isGone?(ui: Ui, ref: PaneRef): boolean;
  /** The host that a pane needs. A layout that has the pane connects to it. */
  hostOf?(ref: PaneRef): string;
}
