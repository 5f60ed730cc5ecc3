// What a command is, and what it is given to run with.
import type { Terminal } from '../../screen/terminal.ts';
import type { Attention } from '../attention/attention.ts';
import type { Sidebar } from '../frame/sidebar.tsx';
import type { CommandInfo } from '../keymap.ts';
import type { Windows } from '../layout/windows.ts';
import type { Session } from '../model/session.ts';
import type { PaneRegistry } from '../panes/registry.ts';
import { SessionPane } from '../panes/session/session-pane.ts';
import type { SshPrompts } from '../ssh-prompts.ts';
import type { Feedback, Ui } from '../ui.ts';

/** One row of the command table. */
export interface Command extends CommandInfo {
  /** `argument` is the text after a slash command, and `key` the key or the slash name that ran it. */
  run(ui: CommandContext, argument: string, key?: string): void | Promise<void>;
}

/** What a command can reach, which is the whole client. */
export interface CommandContext extends Ui {
  readonly terminal: Terminal;
  readonly windows: Windows;
  readonly panes: PaneRegistry;
  readonly sidebar: Sidebar;
  readonly attention: Attention;
  readonly sshPrompts: SshPrompts;
  /** The session that the focused pane is about. */
  readonly focusedSession: Session | undefined;
  /** A session's own pane, whether or not a slot holds it. */
  paneOf(session: Session): SessionPane;
  /** Shows the sessions side by side in one window, with the first one focused. */
  tile(sessions: readonly Session[]): void;
  /** Saves what this client holds, restores the terminal and leaves with a last line. */
  quit(farewell: string): Promise<void>;
}

/** What a command for the focused session gets. */
export interface SessionContext {
  readonly ui: CommandContext;
  readonly session: Session;
  readonly pane: SessionPane;
}

/** Makes the `run` of a command that needs a session's pane in the focused slot. */
export const inSession =
  (run: (context: SessionContext, argument: string, key?: string) => void | Promise<void>): Command['run'] =>
  (ui, argument, key) => {
    const pane = ui.panes.focused;
    if (pane instanceof SessionPane) return run({ ui, session: pane.session, pane }, argument, key);
    return ui.toast('This pane shows no session.');
  };

const SILENT_MS = 400;

/** Work on a long conversation can take seconds, and then the user is told what is going on. */
export function withProgressToast<Value>(
  ui: Pick<Feedback, 'toast'>,
  doing: string,
  work: Promise<Value>,
): Promise<Value> {
  const timer = setTimeout(() => ui.toast(doing), SILENT_MS);
  return work.finally(() => clearTimeout(timer));
}
