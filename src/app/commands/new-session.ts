// Starting a session in the focused slot, and choosing its folder.
import type { Link } from '../../link/link.ts';
import type { Params } from '../../server/contract.ts';
import { workingFolder } from '../../session/state.ts';
import { sessionRef } from '../layout/tiling.ts';
import type { Session } from '../model/session.ts';
import { groupSessions } from '../model/session-list.ts';
import type { PickerEntry } from '../overlays/overlays.ts';
import type { CommandContext } from './command.ts';

export interface HostFolder {
  readonly link: Link;
  readonly cwd: string;
}

/** The focused session's folder, or else the one that Mullion was opened in. */
export function currentFolder(ui: CommandContext): HostFolder {
  const session = ui.focusedSession;
  return session ? { link: session.link, cwd: workingFolder(session.summary.info) } : { link: ui.hosts.home, cwd: '.' };
}

/** Starts a session in the focused pane. What is typed before it exists reaches it all the same. */
export async function startSession(
  ui: CommandContext,
  { link, cwd }: HostFolder,
  options: Partial<Params<'create'>> = {},
): Promise<Session> {
  const creating = ui.hosts.create(link, { cwd, ...options });
  const typed = await ui.windows.fillWith(creating.then(sessionRef));
  const session = await creating;
  for (const input of typed) ui.paneOf(session).handle(input);
  return session;
}

export function pickFolder(ui: CommandContext): Promise<HostFolder | undefined> {
  return ui.pick<HostFolder>({
    title: 'Start a session in a folder',
    entries: (typed) => foldersFor(ui, typed),
    placeholder: 'A path, such as ~/shop or host:~/infra',
    empty: 'No such folder.',
    complete: ({ link, cwd }) => `${ui.hosts.folderLabel(link, cwd)}/`.replace(/\/+$/, '/'),
  });
}

async function foldersFor(ui: CommandContext, typed: string): Promise<PickerEntry<HostFolder>[]> {
  const { links, local, sessions } = ui.hosts;
  const link = links.find(({ host }) => host && typed.startsWith(`${host}:`)) ?? local;
  const path = link === local ? typed : typed.slice(link.host.length + 1);
  const listed = link.status.state === 'up' ? await link.call('listFolders', { typed: path }) : [];
  const inUse: HostFolder[] = groupSessions(sessions).map((group) => ({ link: group.link, cwd: group.folder }));
  const homes = links.flatMap((each) =>
    each.host && each.status.state === 'up' ? [{ link: each, cwd: each.status.greeting.home }] : [],
  );
  const entryOf = (value: HostFolder): PickerEntry<HostFolder> => ({
    value,
    label: ui.hosts.folderLabel(value.link, value.cwd),
  });
  const known = [...inUse, ...homes].map(entryOf).filter(({ label }) => label.includes(typed));
  const found = listed.map((cwd) => entryOf({ link, cwd }));
  const entries = typed ? [...found, ...known] : [...known, ...found];
  return entries.filter(({ label }, index) => entries.findIndex((other) => other.label === label) === index);
}
