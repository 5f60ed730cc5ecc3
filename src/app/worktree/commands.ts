import type { Row } from '../../screen/rows.ts';
import { detailRows } from '../../screen/text/detail.ts';
import { shownBranch } from '../../session/location.ts';
import { type Command, inPane } from '../commands/command.ts';
import { currentFolder } from '../commands/new-session.ts';
import { addWindow } from '../layout/workspace.ts';
import { PickerOverlay } from '../overlays/picker.tsx';
import type { Pane, Ui } from '../ui.ts';

export const worktreeCommands: readonly Command[] = [
  {
    id: 'new-in-worktree',
    title: 'Start a session in a new git worktree',
    group: 'Sessions',
    keys: ['W'],
    run: newInWorktree,
  },
  {
    id: 'review',
    title: 'Review the session’s change, file by file',
    group: 'Sessions',
    keys: ['v'],
    slash: ['diff'],
    run: inPane(review),
  },
];

async function newInWorktree(ui: Ui): Promise<void> {
  const folder = currentFolder(ui);
  const name = await ui.prompt('A name for the session and its branch');
  if (name === undefined) return;
  const session = await ui.hosts.create(folder.link, {
    ...ui.config.defaults,
    cwd: folder.cwd,
    name: name || undefined,
    worktree: true,
    trust: 'ask',
  });
  ui.windows.change(addWindow);
  ui.show(session);
}

/** The list stays open under a file's diff, so Esc goes back to it. */
async function review({ ui, session }: Pane): Promise<void> {
  const files = await session.call('changedFiles', {});
  const entries = files.map(({ path, kind, added, removed }) => ({
    value: path,
    label: path,
    note: `+${added} −${removed}${kind === 'changed' ? '' : ` · ${kind}`}`,
  }));
  const preview = async (path: string, width: number): Promise<readonly Row[]> =>
    detailRows(await session.call('fileDiff', { path }), width);
  const open = async (path: string): Promise<void> => {
    const diff = await session.call('fileDiff', { path });
    ui.read(path, (width) => detailRows(diff, width));
  };
  const title = `The change in ${shownBranch(session.summary.info) ?? session.name}`;
  const empty = files.length === 0 ? 'Nothing has changed.' : undefined;
  ui.open(new PickerOverlay(ui, { title, entries, preview, empty }, (path) => ui.attempt(open(path))));
}
