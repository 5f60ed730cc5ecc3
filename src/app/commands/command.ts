import type { Pane, Ui } from '../ui.ts';

/** One row of the table that feeds the keys, the palette, the help and the composer's own slash commands. */
export interface Command {
  /** The name that `config.json` binds keys to. */
  readonly id: string;
  readonly title: string;
  readonly group:
    | 'Sessions'
    | 'Panes'
    | 'Windows'
    | 'Conversation'
    | 'Transcript'
    | 'Workflows'
    | 'Threads'
    | 'Mullion';
  /** Keys that run it after the prefix. */
  readonly keys?: readonly string[];
  /** Keys that run it with no prefix, when the focused pane has no use for them. */
  readonly direct?: readonly string[];
  /** Its key works again without the prefix, for a moment. */
  readonly repeats?: boolean;
  /** Names that run it from the composer, without their slash. Claude Code never sees them. */
  readonly slash?: readonly string[];
  /** `argument` is the text after a slash command, and `key` the key or the slash name that ran it. */
  run(ui: Ui, argument: string, key?: string): void | Promise<void>;
}

/** For a command that needs a session in the focused pane. */
export const inPane =
  (run: (pane: Pane, argument: string) => void | Promise<void>): Command['run'] =>
  (ui, argument) =>
    ui.focused ? run(ui.focused, argument) : ui.toast('This pane shows no session.');

export function runById(ui: Ui, id: string): void {
  const command = ui.commands.find((each) => each.id === id);
  if (command) ui.run(command);
}

const SILENT_MS = 400;

/** Work on a long conversation can take seconds, and then the user is told what is going on. */
export function withProgressToast<Value>(ui: Ui, doing: string, work: Promise<Value>): Promise<Value> {
  const timer = setTimeout(() => ui.toast(doing), SILENT_MS);
  return work.finally(() => clearTimeout(timer));
}
