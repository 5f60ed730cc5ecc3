import type { Link } from '../../link/link.ts';
import type { Params } from '../../server/contract.ts';
import { workingFolder } from '../../session/location.ts';
import type { Session } from '../model/session.ts';
import { folderLabel } from '../model/session.ts';
import { groupSessions } from '../model/session-list.ts';
import { offerInput } from '../panes/session/session-pane.ts';
import type { PickerEntry, Ui } from '../ui.ts';

export interface HostFolder {
  readonly link: Link;
  readonly cwd: string;
}

/** The focused session's folder, or else the one that Mullion was opened in. */
export function currentFolder(ui: Ui): HostFolder {
  const session = ui.focused?.session;
  return session ? { link: session.link, cwd: workingFolder(session.summary.info) } : { link: ui.hosts.home, cwd: '.' };
}

/** Starts a session in the focused pane. What is typed before it exists reaches it all the same. */
export async function startSession(
  ui: Ui,
  { link, cwd }: HostFolder,
  options: Partial<Params<'create'>> = {},
): Promise<Session> {
  const { session, typed } = await ui.windows.fillWith(
    ui.hosts.create(link, { ...ui.config.defaults, cwd, trust: 'ask', ...options }),
  );
  for (const input of typed) offerInput(ui.paneOf(session), input);
  return session;
}

export function pickFolder(ui: Ui): Promise<HostFolder | undefined> {
  return ui.pick<HostFolder>({
    title: 'Start a session in a folder',
    entries: (typed) => foldersFor(ui, typed),
    placeholder: 'A path, such as ~/shop or host:~/infra',
    empty: 'No such folder.',
    complete: ({ link, cwd }) => `${folderLabel(link, cwd)}/`.replace(/\/+$/, '/'),
  });
}

async function foldersFor(ui: Ui, typed: string): Promise<PickerEntry<HostFolder>[]> {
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
    label: folderLabel(value.link, value.cwd),
  });
  const known = [...inUse, ...homes].map(entryOf).filter(({ label }) => label.includes(typed));
  const found = listed.map((cwd) => entryOf({ link, cwd }));
  const entries = typed ? [...found, ...known] : [...known, ...found];
  return entries.filter(({ label }, index) => entries.findIndex((other) => other.label === label) === index);
}
