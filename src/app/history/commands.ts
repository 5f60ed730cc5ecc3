import { OWN_UI_COMMANDS } from '../../session/slash-commands.ts';
import { type Command, inPane } from '../commands/command.ts';
import { exportTranscript } from './export.ts';
import { handOff, offerOwnUi, showResumeCommand } from './handoff.ts';
import { openHistory } from './picker.ts';
import { duplicate, fork, rewind } from './rewind.ts';

const group = 'Conversation';

export const historyCommands: readonly Command[] = [
  {
    id: 'history',
    title: 'Resume a conversation or a closed session',
    group: 'Sessions',
    keys: ['h'],
    slash: ['resume'],
    run: openHistory,
  },
  { id: 'fork', title: 'Fork from a message', group, keys: ['F'], slash: ['fork'], run: inPane(fork) },
  { id: 'duplicate', title: 'Duplicate the session', group, slash: ['duplicate'], run: inPane(duplicate) },
  {
    id: 'rewind',
    title: 'Rewind the conversation or the files (Esc Esc)',
    group,
    slash: ['rewind'],
    run: inPane(rewind),
  },
  { id: 'export', title: 'Export as Markdown', group, slash: ['export'], run: inPane(exportTranscript) },
  {
    id: 'open-in-claude',
    title: 'Open in Claude Code’s own UI',
    group,
    keys: ['e'],
    slash: ['claude'],
    run: inPane((pane) => handOff(pane, 'claude')),
  },
  {
    id: 'resume-command',
    title: 'Show the claude --resume command for this conversation',
    group,
    slash: ['claude-resume'],
    run: inPane(showResumeCommand),
  },
  {
    id: 'claude-command',
    title: 'Run a command that only Claude Code’s own UI has',
    group,
    slash: OWN_UI_COMMANDS,
    run: (ui, argument, name) => inPane((pane) => offerOwnUi(pane, name, argument))(ui, argument),
  },
  {
    id: 'shell',
    title: 'Open a shell in the session’s folder',
    group,
    keys: ['!'],
    slash: ['shell'],
    run: inPane((pane) => handOff(pane, 'shell')),
  },
  {
    id: 'login',
    title: 'Sign in to Claude Code',
    group,
    slash: ['login'],
    run: inPane((pane) => handOff(pane, 'login')),
  },
  {
    id: 'logout',
    title: 'Sign out of Claude Code',
    group,
    slash: ['logout'],
    run: inPane((pane) => handOff(pane, 'logout')),
  },
];
