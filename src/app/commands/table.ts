// The command table, which feeds the keys, the palette, the help and the composer's slash commands.
import { controlCommands } from '../controls/commands.ts';
import { historyCommands } from '../history/commands.ts';
import { PANE_KINDS } from '../panes/kinds.ts';
import { threadCommands } from '../thread/commands.ts';
import { workflowCommands } from '../workflow/commands.ts';
import { worktreeCommands } from '../worktree/commands.ts';
import type { Command } from './command.ts';
import { mullionCommands } from './mullion.ts';
import { paneCommands } from './panes.ts';
import { sessionCommands } from './sessions.ts';

/** Every command, in the order that the help lists them. */
export const COMMANDS: readonly Command[] = [
  ...sessionCommands,
  ...worktreeCommands,
  ...paneCommands,
  ...workflowCommands,
  ...threadCommands,
  ...controlCommands,
  ...historyCommands,
  ...PANE_KINDS.flatMap(({ commands = [] }) => commands),
  ...mullionCommands,
];
