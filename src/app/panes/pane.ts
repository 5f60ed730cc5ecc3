// What a slot can hold. Each kind of pane is one folder beside this file, and one line in `kinds.ts`.
import type { TypedInput } from '../../screen/input/events.ts';
import type { Rect, Row } from '../../screen/rows.ts';
import type { Drawing } from '../frame/region.ts';

/** What a layout saves of a pane: enough for its kind to open it again. */
export interface PaneRef {
  readonly kind: string;
  /** Tells the panes of one kind apart, as a session's key does. */
  readonly key: string;
}

/** How a pane stands in the frame that is being drawn. A focused pane has no keyboard while a dialog shows. */
export type PaneFocus = 'none' | 'focused' | 'keyboard';

export interface Pane {
  readonly ref: PaneRef;
  /** Its top line. */
  title(width: number, focus: PaneFocus): readonly Row[];
  /** The room below its title. Drawing changes nothing and asks no server: that belongs in `update`. */
  draw(rect: Rect, focus: PaneFocus): Drawing;
  /** Returns whether it used the input. */
  handle(input: TypedInput): boolean;
  /** Called before each frame that shows it, to fetch what that frame will need. */
  update?(rect: Rect): void;
  /** Called when it comes into view and when it leaves. */
  setVisible?(isVisible: boolean): void;
  /** Called once, when what it shows has gone or the UI ends. It settles when anything unsaved is safe. */
  dispose?(): void | Promise<void>;
}
