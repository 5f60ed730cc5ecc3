// The services of the client, in small groups. A part names the groups that it needs, and this file knows no part.

import type { Config } from '../config/config.ts';
import type { Step, StepAnswer } from '../question/question.ts';
import type { TypedInput } from '../screen/input/events.ts';
import type { Parts } from '../screen/parts.ts';
import type { Row } from '../screen/rows.ts';
import type { Tone } from '../session/items.ts';
import type { Environment } from '../system/paths.ts';
import type { Keymap } from './keymap.ts';
import type { PaneRef } from './layout/tiling.ts';
import type { Hosts } from './model/hosts.ts';
import type { ItemRef, ItemTarget, Session } from './model/session.ts';
import type { Overlays, Picker } from './overlays/overlays.ts';

/**
 * Drawing is immediate: after any input or update the whole frame is asked for again, and each part returns the very
 * rows that it returned before unless something that it shows has changed.
 */
export interface Renderer {
  readonly parts: Parts;
  /** Asks for a frame, after a change that no input or update from a server brought. */
  redraw(): void;
  /** Puts off a request that only laying out shows to be needed, since drawing itself asks no server. */
  afterFrame(task: () => void): void;
  /** The time on this session's server, in milliseconds cut to a whole second. Reading it keeps frames coming. */
  clock(session: Session): number;
}

/** Tells the user what happened, and what to press. */
export interface Feedback {
  /** A passing message on the bottom line. */
  toast(text: string, tone?: Tone): void;
  /** Lets work run on, shows its error if it fails, and redraws when it ends. */
  attempt(work: Promise<unknown>): void;
  /** The keys of a command as the user has bound them, such as `^B ?`. */
  hint(commandId: string): string;
}

/** Opens pages and dialogs. Those that ask something resolve to nothing when they are cancelled. */
export interface Dialogs {
  readonly overlays: Overlays;
  pick<Value>(picker: Picker<Value>): Promise<Value | undefined>;
  prompt(title: string, initial?: string): Promise<string | undefined>;
  choose(step: Step): Promise<StepAnswer | undefined>;
  /** Shows something long to read and scroll. The rows are asked for at each frame, so they may be live. */
  read(title: string, rows: (width: number) => readonly Row[]): void;
}

/** Finds sessions, and takes the user to them. */
export interface Navigation {
  readonly hosts: Hosts;
  /** The run whose pill was used last, which the keys for runs then act on. */
  lastShownRun: ItemRef | undefined;
  /** Goes to the slot that holds a pane, or else puts the pane in the focused slot. */
  showPane(ref: PaneRef): void;
  /** Does the same for a session's pane, and may scroll its transcript. */
  show(session: Session, scrollTo?: ItemTarget | 'end'): void;
  /** Gives the focused pane text that went to an overlay first. */
  typeInPane(inputs: readonly TypedInput[]): void;
}

/** Lists and runs the commands. */
export interface CommandRunner {
  readonly keymap: Keymap;
  /** `argument` and `key` are those of `Command.run`. It rejects with the command's error. */
  runCommand(id: string, argument?: string, key?: string): Promise<void>;
}

/** What goes through the user's terminal. */
export interface TerminalAccess {
  copy(text: string): void;
  /** Gives the terminal to another program until `run` settles. */
  handOff<Value>(run: () => Promise<Value>): Promise<Value>;
}

export interface Settings {
  readonly config: Config;
  readonly env: Environment;
}

/** All the services. A pane is opened with them, and hands each of its parts what that part needs. */
export type Ui = Renderer & Feedback & Dialogs & Navigation & CommandRunner & TerminalAccess & Settings;
