// Commands for a conversation's history: resume, fork, rewind, export and handoff.
import { OWN_UI_COMMANDS } from '../../session/slash-commands.ts';
import { type Command, inSession } from '../commands/command.ts';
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
  { id: 'fork', title: 'Fork from a message', group, keys: ['F'], slash: ['fork'], run: inSession(fork) },
  { id: 'duplicate', title: 'Duplicate the session', group, slash: ['duplicate'], run: inSession(duplicate) },
  {
    id: 'rewind',
    title: 'Rewind the conversation or the files (Esc Esc)',
    group,
    slash: ['rewind'],
    run: inSession(rewind),
  },
  { id: 'export', title: 'Export as Markdown', group, slash: ['export'], run: inSession(exportTranscript) },
  {
    id: 'open-in-claude',
    title: 'Open in Claude Code’s own UI',
    group,
    keys: ['e'],
    slash: ['claude'],
    run: inSession((context) => handOff(context, 'claude')),
  },
  {
    id: 'resume-command',
    title: 'Show the claude --resume command for this conversation',
    group,
    slash: ['claude-resume'],
    run: inSession(showResumeCommand),
  },
  {
    id: 'claude-command',
    title: 'Run a command that only Claude Code’s own UI has',
    group,
    slash: OWN_UI_COMMANDS,
    run: inSession((context, argument, name) => offerOwnUi(context, name, argument)),
  },
  {
    id: 'shell',
    title: 'Open a shell in the session’s folder',
    group,
    keys: ['!'],
    slash: ['shell'],
    run: inSession((context) => handOff(context, 'shell')),
  },
  {
    id: 'login',
    title: 'Sign in to Claude Code',
    group,
    slash: ['login'],
    run: inSession((context) => handOff(context, 'login')),
  },
  {
    id: 'logout',
    title: 'Sign out of Claude Code',
    group,
    slash: ['logout'],
    run: inSession((context) => handOff(context, 'logout')),
  },
];
