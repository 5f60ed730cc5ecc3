// The client's composition root.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Config } from '../config/config.ts';
import type { Link } from '../link/link.ts';
import type { Step, StepAnswer } from '../question/question.ts';
import { copyToClipboard } from '../screen/clipboard.ts';
import type { Input, TypedInput } from '../screen/input/events.ts';
import { Parts } from '../screen/parts.ts';
import type { Row } from '../screen/rows.ts';
import { Terminal } from '../screen/terminal.ts';
import { whenLanguageLoads } from '../screen/text/highlight.ts';
import type { Tone } from '../session/items.ts';
import { logFailure } from '../system/log.ts';
import type { Environment } from '../system/paths.ts';
import { Refusal } from '../system/refusal.ts';
import { plural } from '../text/format.ts';
import { Attention } from './attention/attention.ts';
import type { CommandContext } from './commands/command.ts';
import { COMMANDS } from './commands/table.ts';
import { Display } from './display.ts';
import { Sidebar } from './frame/sidebar.tsx';
import { Keyboard } from './input/keyboard.ts';
import { isInsideTmux, Keymap } from './keymap.ts';
import type { PaneRef } from './layout/tiling.ts';
import { sessionRef } from './layout/tiling.ts';
import { Windows } from './layout/windows.ts';
import { goTo, tile } from './layout/workspace.ts';
import { Hosts } from './model/hosts.ts';
import type { ItemRef, ItemTarget, Session } from './model/session.ts';
import { choose, prompt } from './overlays/dialogs.ts';
import type { Picker } from './overlays/overlays.ts';
import { Overlays } from './overlays/overlays.ts';
import { PickerOverlay } from './overlays/picker.tsx';
import { Reader } from './overlays/reader.ts';
import { PANE_KINDS } from './panes/kinds.ts';
import { PaneRegistry } from './panes/registry.ts';
import { SessionPane } from './panes/session/session-pane.ts';
import { SshPrompts } from './ssh-prompts.ts';

/** Leaving does not wait longer than this for a server that has stopped answering. */
const SAVE_TIMEOUT_MS = 1500;

/** It makes the parts, and provides the services of `ui.ts` to them. */
export class App implements CommandContext {
  readonly parts = new Parts();
  readonly overlays = new Overlays(() => this.redraw());
  readonly sidebar: Sidebar = new Sidebar(this);
  readonly sshPrompts: SshPrompts = new SshPrompts(this);
  readonly terminal: Terminal;
  readonly keymap: Keymap;
  readonly hosts: Hosts;
  readonly windows: Windows;
  readonly attention: Attention;
  readonly panes: PaneRegistry;
  lastShownRun: ItemRef | undefined;
  /** Settles once no other program has the terminal. */
  terminalReturned: Promise<unknown> = Promise.resolve();
  private readonly keyboard: Keyboard = new Keyboard(this);
  private readonly display: Display = new Display(this, this.keyboard);
  private hasMovedFocus = false;
  private leave: (farewell: string) => void = () => {};

  constructor(
    readonly config: Config,
    readonly env: Environment,
    local: Link,
  ) {
    this.keymap = new Keymap(COMMANDS, config, isInsideTmux(env));
    this.terminal = new Terminal({ mouse: config.mouse });
    this.hosts = new Hosts(local, config.defaults, (error) => (error ? this.display.showError(error) : this.redraw()));
    this.windows = new Windows(local);
    this.panes = new PaneRegistry(this, this.windows, PANE_KINDS);
    this.attention = new Attention(this);
    // At once, so that no key reaches a closed session's pane, and one that is reopened gets a new pane.
    this.hosts.onRemoved(() => this.panes.prune());
    whenLanguageLoads(() => this.redraw());
  }

  /** Whether the user has typed into a pane or gone to another. From then on, nothing may move the focus unasked. */
  get isInUse(): boolean {
    return this.hasMovedFocus || this.keyboard.hasReachedPane;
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
    const { focused } = this.panes;
    this.display.receive(inputs);
    this.hasMovedFocus ||= this.panes.focused !== focused;
  }

  /** `canSave` says whether there is a server to wait for. */
  async quit(farewell: string, canSave: boolean = this.hosts.local.status.state === 'up'): Promise<void> {
    this.terminal.stop();
    const saved = Promise.allSettled([
      this.panes.close(),
      this.windows.save().catch(logFailure('warn', 'The layout was not saved')),
      // Its answer comes after that of any save which is under way already.
      this.hosts.local.call('ping', {}),
    ]);
    if (canSave) await Promise.race([saved, sleep(SAVE_TIMEOUT_MS, undefined, { ref: false })]);
    this.display.close();
    this.leave(farewell);
  }

  get focusedSession(): Session | undefined {
    return this.panes.focused?.session;
  }

  paneOf(session: Session): SessionPane {
    const pane = this.panes.open(sessionRef(session));
    if (pane instanceof SessionPane) return pane;
    throw new Refusal(`${session.name} has been closed.`);
  }

  showPane(ref: PaneRef): void {
    this.overlays.closeAll();
    this.windows.change((workspace) => goTo(workspace, ref));
    this.redraw();
  }

  show(session: Session, scrollTo?: ItemTarget | 'end'): void {
    this.showPane(sessionRef(session));
    if (scrollTo === 'end') this.paneOf(session).transcript.toBottom();
    else if (scrollTo) this.paneOf(session).transcript.reveal(scrollTo);
  }

  tile(sessions: readonly Session[]): void {
    const refs = sessions.map(sessionRef);
    this.windows.change((workspace) => tile(workspace, refs, refs.length === 3 ? 'main' : 'grid'));
    this.redraw();
  }

  typeInPane(inputs: readonly TypedInput[]): void {
    this.panes.focused?.type?.(inputs);
    this.keyboard.hasReachedPane = true;
  }

  async runCommand(id: string, argument = '', key?: string): Promise<void> {
    const command = COMMANDS.find((each) => each.id === id);
    if (!command) throw new Error(`There is no command ${id}.`);
    await command.run(this, argument, key);
  }

  afterFrame(task: () => void): void {
    this.display.afterFrame(task);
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
      (error) => this.display.showError(error),
    );
  }

  hint(commandId: string): string {
    return this.keymap.hint(commandId);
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
    this.overlays.open(new Reader(title, rows));
  }

  copy(text: string): void {
    const amount = plural(text.length, 'character');
    void copyToClipboard(this.terminal, text).then((isCopied) =>
      this.toast(isCopied ? `Copied ${amount}.` : `Sent ${amount} to the terminal, which needs OSC 52 to copy them.`),
    );
  }

  handOff<Value>(run: () => Promise<Value>): Promise<Value> {
    const handoff = this.terminal.handOff(run);
    this.terminalReturned = Promise.allSettled([handoff]);
    return handoff;
  }
}
