import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../config/config.ts';
import type { Link } from '../link/link.ts';
import type { Step, StepAnswer } from '../question/question.ts';
import { copyToClipboard } from '../screen/clipboard.ts';
import type { Input } from '../screen/input/events.ts';
import { Parts } from '../screen/parts.ts';
import type { Row } from '../screen/rows.ts';
import { Terminal } from '../screen/terminal.ts';
import type { Tone } from '../session/items.ts';
import type { Environment } from '../system/paths.ts';
import { errorText, plural } from '../text/format.ts';
import { Attention } from './attention/attention.ts';
import type { Command } from './commands/command.ts';
import { COMMANDS } from './commands/table.ts';
import { Display } from './display.ts';
import { Sidebar } from './frame/sidebar.tsx';
import { isInsideTmux, Keymap } from './keymap.ts';
import { goTo, tile } from './layout/workspace.ts';
import { Logins } from './logins.ts';
import { Hosts } from './model/hosts.ts';
import type { Session } from './model/session.ts';
import { choose, prompt } from './overlays/dialogs.ts';
import { Overlays } from './overlays/overlays.ts';
import { PickerOverlay } from './overlays/picker.tsx';
import { Reader } from './overlays/reader.ts';
import { SessionPane } from './panes/session/session-pane.ts';
import type { Overlay, Pane, Picker, Ui } from './ui.ts';
import { Windows } from './windows.ts';

/** Leaving does not wait longer than this for a server that has stopped answering. */
const SAVE_PATIENCE_MS = 1500;

/** The client: it holds the parts together, and is what features know as `Ui`. */
export class App implements Ui {
  readonly parts = new Parts();
  readonly overlays = new Overlays(() => this.redraw());
  readonly sidebar: Sidebar = new Sidebar(this);
  readonly logins: Logins = new Logins(this);
  readonly terminal: Terminal;
  readonly keymap: Keymap;
  readonly hosts: Hosts;
  readonly windows: Windows;
  readonly attention: Attention;
  /** Whether the user has typed into a pane or gone to another. From then on, nothing may move the focus unasked. */
  isInUse = false;
  private readonly display: Display = new Display(this);
  private readonly panes = new Map<Session, Pane>();
  private leave: (farewell: string) => void = () => {};

  constructor(
    readonly config: Config,
    readonly env: Environment,
    local: Link,
  ) {
    this.keymap = new Keymap(COMMANDS, config, isInsideTmux(env));
    this.terminal = new Terminal({ mouse: config.mouse });
    this.hosts = new Hosts(local, (error) => (error ? this.toast(errorText(error), 'error') : this.redraw()));
    this.windows = new Windows(this.hosts);
    this.attention = new Attention(this);
  }

  /** Takes the terminal, and settles with the last line to print once the user has left. */
  start(): Promise<string> {
    this.terminal.start({
      onInput: (inputs) => this.receive(inputs),
      onResize: () => this.redraw(),
      onEnd: () => void this.quit(''),
    });
    this.redraw();
    return new Promise((resolve) => {
      this.leave = resolve;
    });
  }

  private receive(inputs: Input[]): void {
    const [pane, text] = [this.focused, this.focused?.composer.text];
    this.display.receive(inputs);
    this.isInUse ||= this.focused !== pane || pane?.composer.text !== text;
  }

  async quit(farewell: string): Promise<void> {
    this.terminal.stop();
    const saved = Promise.allSettled([
      this.windows.save(),
      ...[...this.panes.values()].map(({ composer }) => composer.flush()),
      // Its answer comes after that of any save which is under way already.
      this.hosts.local.call('ping', {}),
    ]);
    if (this.hosts.local.status.state === 'up')
      await Promise.race([saved, sleep(SAVE_PATIENCE_MS, undefined, { ref: false })]);
    this.display.close();
    this.leave(farewell);
  }

  get commands(): readonly Command[] {
    return this.keymap.commands;
  }

  get focused(): Pane | undefined {
    const session = this.hosts.get(this.windows.focused.session);
    return session && this.paneOf(session);
  }

  get visible(): readonly Session[] {
    return this.windows.visible;
  }

  paneOf(session: Session): Pane {
    const pane = this.panes.get(session) ?? new SessionPane(this, session);
    this.panes.set(session, pane);
    return pane;
  }

  show(session: Session): Pane {
    this.overlays.closeAll();
    this.windows.change((workspace) => goTo(workspace, session.key));
    this.redraw();
    return this.paneOf(session);
  }

  tile(sessions: readonly Session[]): void {
    const keys = sessions.map(({ key }) => key);
    this.windows.change((workspace) => tile(workspace, keys, keys.length === 3 ? 'main' : 'grid'));
    this.redraw();
  }

  run(command: Command, key?: string): void {
    this.attempt((async () => command.run(this, '', key))());
  }

  redraw(): void {
    this.display.redraw();
  }

  clock({ link }: Session): number {
    const now = link.now();
    this.display.redrawIn(1000 - (now % 1000));
    return now - (now % 1000);
  }

  toast(text: string, tone: Tone = 'info'): void {
    this.display.toast(text, tone);
  }

  attempt(work: Promise<unknown>): void {
    work.then(
      () => this.redraw(),
      (error) => this.toast(errorText(error), 'error'),
    );
  }

  hint(commandId: string): string {
    return this.keymap.hint(commandId);
  }

  open(overlay: Overlay): () => void {
    return this.overlays.open(overlay);
  }

  pick<Value>(picker: Picker<Value>): Promise<Value | undefined> {
    return this.overlays.ask<Value>((finish) => new PickerOverlay(this, picker, finish));
  }

  prompt(title: string, initial?: string): Promise<string | undefined> {
    return prompt(this, title, { initial });
  }

  choose(step: Step): Promise<StepAnswer | undefined> {
    return choose(this, step);
  }

  read(title: string, rows: (width: number) => readonly Row[]): void {
    this.open(new Reader(title, rows));
  }

  copy(text: string): void {
    const amount = plural(text.length, 'character');
    void copyToClipboard(this.terminal, text).then((isCopied) =>
      this.toast(isCopied ? `Copied ${amount}.` : `Sent ${amount} to the terminal, which needs OSC 52 to copy them.`),
    );
  }

  handOff<Value>(run: () => Promise<Value>): Promise<Value> {
    return this.terminal.handOff(run);
  }
}
