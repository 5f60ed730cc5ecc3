import type { Config } from '../config/config.ts';
import type { Step, StepAnswer } from '../question/question.ts';
import type { MouseInput, TypedInput } from '../screen/input/events.ts';
import type { Parts } from '../screen/parts.ts';
import type { Row, Size, View } from '../screen/rows.ts';
import type { Terminal } from '../screen/terminal.ts';
import type { Item, Tone } from '../session/items.ts';
import type { Environment } from '../system/paths.ts';
import type { Attention } from './attention/attention.ts';
import type { Command } from './commands/command.ts';
import type { Sidebar } from './frame/sidebar.tsx';
import type { Keymap } from './keymap.ts';
import type { Logins } from './logins.ts';
import type { Hosts } from './model/hosts.ts';
import type { Session } from './model/session.ts';
import type { Overlays } from './overlays/overlays.ts';
import type { Band } from './panes/session/band.ts';
import type { Composer } from './panes/session/composer/composer.ts';
import type { Strip } from './panes/session/strip.tsx';
import type { Transcript } from './panes/session/transcript/transcript.ts';
import type { Windows } from './windows.ts';

/**
 * The client as its features see it. Drawing is immediate: after any input or update the whole frame is asked for
 * again, and each part returns the very rows that it returned before unless something that it shows has changed.
 */
export interface Ui {
  readonly config: Config;
  readonly hosts: Hosts;
  readonly parts: Parts;
  readonly env: Environment;
  readonly terminal: Terminal;
  readonly windows: Windows;
  readonly overlays: Overlays;
  readonly sidebar: Sidebar;
  readonly attention: Attention;
  readonly logins: Logins;
  readonly keymap: Keymap;
  readonly commands: readonly Command[];
  /** The pane that has the keyboard, unless it is empty. */
  readonly focused: Pane | undefined;
  /** The sessions on the screen now. */
  readonly visible: readonly Session[];

  paneOf(session: Session): Pane;
  /** Goes to the session's pane, or shows it in the focused one. */
  show(session: Session): Pane;
  /** Shows the sessions side by side in one window, with the first one focused. */
  tile(sessions: readonly Session[]): void;

  /** Asks for a frame, after a change that no input or update from a server brought. */
  redraw(): void;
  /** The time on this session's server, in milliseconds cut to a whole second. Reading it keeps frames coming. */
  clock(session: Session): number;
  /** A passing message on the bottom line. */
  toast(text: string, tone?: Tone): void;
  /** Lets work run on, shows its error if it fails, and redraws when it ends. */
  attempt(work: Promise<unknown>): void;
  /** The keys of a command as the user has bound them, such as `^B ?`. */
  hint(commandId: string): string;

  /** Puts an overlay in front of the panes, and returns the function that takes it away. */
  open(overlay: Overlay): () => void;
  pick<Value>(picker: Picker<Value>): Promise<Value | undefined>;
  prompt(title: string, initial?: string): Promise<string | undefined>;
  choose(step: Step): Promise<StepAnswer | undefined>;
  /** Shows something long to read and scroll. The rows are asked for at each frame, so they may be live. */
  read(title: string, rows: (width: number) => readonly Row[]): void;

  /** Runs a command, and shows its error if it fails. */
  run(command: Command, key?: string): void;
  /** Saves what this client holds, restores the terminal and leaves with a last line. */
  quit(farewell: string): Promise<void>;

  copy(text: string): void;
  /** Lends the terminal to another program until `run` settles. */
  handOff<Value>(run: () => Promise<Value>): Promise<Value>;
}

/** A page in front of the panes, under a title line. It has the keyboard, and an Esc that it leaves alone closes it. */
export interface Overlay {
  readonly title: string;
  /** The keys that work in it, for the bottom line. */
  readonly footer: string;
  /** It stands at the bottom, as tall as its rows and with no title line, and the panes show above it. */
  readonly isDialog?: boolean;
  draw(size: Size): View;
  /** Returns whether it used the input. The wheel arrives as `up` and `down`. */
  handle(input: TypedInput): boolean;
  onClose?(): void;
}

export interface PickerEntry<Value> {
  readonly value: Value;
  readonly label: string;
  readonly mark?: Row['spans'][number];
  readonly note?: string;
}

type Entries<Value> = readonly PickerEntry<Value>[];

export interface Picker<Value> {
  readonly title: string;
  /** A list to filter fuzzily, or a function that does its own searching, and may show the first rows early. */
  readonly entries:
    | Entries<Value>
    | ((query: string, showSoFar: (found: Entries<Value>) => void) => Promise<Entries<Value>>);
  readonly query?: string;
  readonly placeholder?: string;
  readonly empty?: string;
  /** What Tab puts in the query for an entry. */
  readonly complete?: (value: Value) => string;
  readonly preview?: (value: Value, width: number) => Promise<readonly Row[]>;
}

/** What this client holds for one session. It outlasts a switch, so the draft and the scroll position do. */
export interface Pane {
  readonly ui: Ui;
  readonly session: Session;
  readonly transcript: Transcript;
  readonly band: Band;
  readonly strip: Strip;
  readonly composer: Composer;
}

/** One of the parts of a pane. Its constructor gets the pane before the others exist. */
export interface PanePart {
  /** `size` is the most that it may take. */
  draw(size: Size, focused: boolean): View;
  /** Offered to the band, the strip, the transcript and the composer in turn, until one returns true. */
  handle(input: TypedInput): boolean;
  /** With the point relative to the part. Unless it returns true, a release on a row's target clicks that target. */
  mouse?(input: MouseInput): boolean;
}

/** A feature's own drawing of a transcript item, or nothing for an item that is not its own. */
export type ItemView = (pane: Pane, item: Item, width: number) => readonly Row[] | undefined;
