// Commands for Mullion itself: help, the palette, detaching, the hosts and the server.
import type { Link } from '../../link/link.ts';
import { plural } from '../../text/format.ts';
import { confirm } from '../overlays/dialogs.ts';
import type { Command, CommandContext } from './command.ts';
import { helpRows, keysOf } from './help.ts';

const group = 'Mullion';

export const mullionCommands: readonly Command[] = [
  {
    id: 'help',
    title: 'List the keys',
    group,
    keys: ['?'],
    slash: ['help'],
    run: (ui) => ui.read('Keys', (width) => helpRows(ui.keymap, width)),
  },
  { id: 'palette', title: 'Run a command by name', group, keys: [':'], run: openPalette },
  {
    id: 'detach',
    title: 'Leave, while the sessions carry on',
    group,
    keys: ['d'],
    run: (ui) => ui.quit('Detached. `mullion attach` brings it all back.'),
  },
  {
    id: 'sidebar',
    title: 'Show or hide the sidebar',
    group,
    keys: ['b'],
    run: (ui) => ui.sidebar.toggle(ui.terminal.size.width),
  },
  { id: 'mouse', title: 'Give the mouse to the terminal, or take it back', group, keys: ['m'], run: toggleMouse },
  { id: 'hosts', title: 'See the hosts, and connect again', group, keys: ['H'], run: pickHost },
  {
    id: 'suspend',
    title: 'Suspend to the shell',
    group,
    keys: ['ctrl+z'],
    direct: ['ctrl+z'],
    run: (ui) => ui.terminal.suspend(),
  },
  { id: 'repaint', title: 'Draw the screen again', group, direct: ['ctrl+l'], run: (ui) => ui.terminal.repaint() },
  { id: 'kill-server', title: 'End the server and all its processes', group, run: killServer },
];

async function openPalette(ui: CommandContext): Promise<void> {
  const entries = ui.keymap.commands
    .filter(({ id }) => id !== 'palette')
    .map((command) => ({
      value: command,
      label: command.title,
      note: [keysOf(ui.keymap, command), command.id].filter(Boolean).join(' · '),
    }));
  const command = await ui.pick({ title: 'Commands', entries });
  if (command) await ui.runCommand(command.id);
}

function toggleMouse(ui: CommandContext): void {
  const { terminal } = ui;
  terminal.setMouse(!terminal.hasMouse);
  ui.toast(
    terminal.hasMouse ? 'Mullion has the mouse.' : `The terminal has the mouse. ${ui.hint('mouse')} takes it back.`,
  );
}

async function pickHost(ui: CommandContext): Promise<void> {
  const entries = ui.hosts.links.map((link) => ({
    value: link,
    label: link.host || 'this machine',
    note: ui.sshPrompts.isWaiting(link.host) ? 'asks you to log in' : linkState(link),
  }));
  const link = await ui.pick({ title: 'Hosts: choose one to connect again', entries });
  if (!link) return;
  ui.sshPrompts.allow(link.host);
  if (link.status.state === 'down') ui.toast(link.status.reason, 'warning');
  if (link.status.state !== 'up' && !ui.sshPrompts.isWaiting(link.host)) link.retry();
}

function linkState({ status }: Link): string {
  if (status.state === 'down') return status.reason;
  return status.state === 'up' ? `connected, Mullion ${status.greeting.version}` : status.state;
}

async function killServer(ui: CommandContext): Promise<void> {
  const link = ui.focusedSession?.link ?? ui.hosts.home;
  const { working } = await link.call('hello', {});
  const title = `End the server${link.host && ` on ${link.host}`}?`;
  if (
    working === 0 ||
    (await confirm(ui, title, 'End it', `${plural(working, 'session')} would be cut off in mid-work.`))
  )
    await link.call('shutdown', {});
}
