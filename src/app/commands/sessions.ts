// Commands that start, find, rename and close sessions.
import { STATUS_MARKS } from '../../components/status.ts';
import { shownBranch } from '../../session/state.ts';
import { oneLine } from '../../text/format.ts';
import { continueCommand } from '../attention/cut-off.ts';
import { Inbox } from '../attention/inbox.tsx';
import { sessionKeyIn, sessionRef } from '../layout/tiling.ts';
import { addWindow, changeSlots, fill } from '../layout/workspace.ts';
import type { Session } from '../model/session.ts';
import { numberedSessions, waitingQuestions } from '../model/session-list.ts';
import { confirm } from '../overlays/dialogs.ts';
import { GO_TO_QUESTION } from '../panes/session/band.ts';
import type { CommandContext, SessionContext } from './command.ts';
import { type Command, inSession } from './command.ts';
import { currentFolder, pickFolder, startSession } from './new-session.ts';

const DIGITS = [...'1234567890'];
const group = 'Sessions';

export const sessionCommands: readonly Command[] = [
  { id: 'switch', title: 'Go to a session', group, keys: ['w'], run: switchSession },
  { id: 'show-here', title: 'Show a session in this pane', group, keys: ['s'], run: showHere },
  {
    id: 'go-to-number',
    title: 'Go to the session with that number',
    group,
    keys: DIGITS,
    direct: DIGITS.map((digit) => `alt+${digit}`),
    run: goToNumber,
  },
  {
    id: GO_TO_QUESTION,
    title: 'Go to this pane’s question, keeping the draft',
    group,
    keys: ['tab'],
    run: inSession(goToQuestion),
  },
  { id: 'longest-waiting', title: 'Go to whoever has waited longest', group, keys: ['a'], run: goToWaiting },
  {
    id: 'inbox',
    title: 'Answer everything that waits, from one list',
    group,
    keys: ['i'],
    run: (ui) => void ui.overlays.open(new Inbox(ui)),
  },
  { id: 'continue', title: 'Continue work that was cut off', group, slash: ['continue'], run: continueCommand },
  {
    id: 'new-here',
    title: 'Start a session in this pane',
    group,
    run: async (ui) => void (await startSession(ui, currentFolder(ui))),
  },
  { id: 'new-in-folder', title: 'Start a session in another folder', group, keys: ['C'], run: newInFolder },
  { id: 'rename', title: 'Rename the session', group, keys: [','], slash: ['rename'], run: inSession(rename) },
  { id: 'close', title: 'Close the pane or its session', group, keys: ['x'], slash: ['exit', 'quit'], run: close },
  {
    id: 'restart',
    title: 'Restart this session’s Claude Code',
    group,
    slash: ['restart'],
    run: inSession(restart),
  },
];

async function restart({ ui, session }: SessionContext): Promise<void> {
  const runs = session.summary.pills.map(({ name }) => oneLine(name)).join(', ');
  const cost = `This stops ${runs}. A resume reuses finished work.`;
  if (!runs || (await confirm(ui, 'Restart Claude Code?', 'Yes, restart it', cost))) await session.call('restart', {});
}

function pickSession(ui: CommandContext, title: string): Promise<Session | undefined> {
  const entries = numberedSessions(ui.hosts.sessions).map((session) => {
    const { info, status, questions, cutOff } = session.summary;
    const state = status === 'failed' && cutOff ? `cut off: ${cutOff.doing}` : status;
    const doing = status === 'waiting' ? questions[0]?.summary : status === 'idle' ? undefined : state;
    const note = [ui.hosts.folderLabel(session.link, info.group), shownBranch(info), doing].filter(Boolean).join(' · ');
    return { value: session, label: info.name, mark: STATUS_MARKS[ui.attention.markOf(session)], note };
  });
  return ui.pick({ title, entries, empty: 'No session matches.' });
}

async function switchSession(ui: CommandContext): Promise<void> {
  const session = await pickSession(ui, 'Go to a session');
  if (session) ui.show(session);
}

async function showHere(ui: CommandContext): Promise<void> {
  const session = await pickSession(ui, 'Show a session in this pane');
  if (session) ui.windows.change((workspace) => fill(workspace, ui.windows.focused.id, sessionRef(session)));
}

async function goToNumber(ui: CommandContext, _argument: string, key = ''): Promise<void> {
  const index = DIGITS.indexOf(key.slice(-1));
  const session = numberedSessions(ui.hosts.sessions)[index];
  if (index === -1) await switchSession(ui);
  else if (session) ui.show(session);
  else ui.toast(`There is no session ${index + 1}.`);
}

function goToQuestion({ ui, pane }: SessionContext): void {
  if (!pane.goToQuestion()) ui.toast('Nothing in this pane is waiting for you.');
}

function goToWaiting(ui: CommandContext): void {
  const [oldest] = waitingQuestions(ui.hosts);
  if (oldest) {
    ui.show(oldest.session);
    ui.paneOf(oldest.session).band.takeKeyboard();
  } else ui.toast('Nothing is waiting for you.');
}

async function newInFolder(ui: CommandContext): Promise<void> {
  const folder = await pickFolder(ui);
  if (!folder) return;
  if (ui.panes.focused) ui.windows.change(addWindow);
  await startSession(ui, folder);
}

async function rename({ ui, session }: SessionContext, given: string): Promise<void> {
  const name = given || (await ui.prompt('Rename the session', session.name));
  if (name !== undefined) await session.call('rename', { name });
}

async function close(ui: CommandContext): Promise<void> {
  const { id } = ui.windows.focused;
  const session = ui.hosts.get(sessionKeyIn(ui.windows.focused));
  const choice = session ? await askWhatToClose(session, ui) : 'p';
  if (choice === 'p')
    ui.windows.change((workspace) => changeSlots(workspace, (slot) => (slot.id === id ? undefined : slot)));
  if (choice !== 's' || !session) return;
  const { notes } = await session.call('close', {});
  if (notes.length > 0) ui.toast(notes.join(' '), 'warning');
}

async function askWhatToClose({ name, summary }: Session, ui: CommandContext): Promise<string | undefined> {
  const isBusy = summary.status === 'working' || summary.status === 'waiting';
  const choices = [
    { key: 'p', head: 'Only the pane', tail: 'the session carries on' },
    { key: 's', head: 'The session', tail: isBusy ? 'its work stops now' : 'it can be reopened' },
  ];
  return (await ui.choose({ title: `Close ${name}?`, choices }))?.keys[0];
}
