// The commands for worktrees: start a session in one, and review a session's change.
import type { Row } from '../../screen/rows.ts';
import { detailRows } from '../../screen/text/detail.ts';
import { shownBranch } from '../../session/state.ts';
import type { CommandContext, SessionContext } from '../commands/command.ts';
import { type Command, inSession } from '../commands/command.ts';
import { currentFolder } from '../commands/new-session.ts';
import { addWindow } from '../layout/workspace.ts';
import { PickerOverlay } from '../overlays/picker.tsx';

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
    run: inSession(review),
  },
];

async function newInWorktree(ui: CommandContext): Promise<void> {
  const folder = currentFolder(ui);
  const name = await ui.prompt('A name for the session and its branch');
  if (name === undefined) return;
  const session = await ui.hosts.create(folder.link, {
    cwd: folder.cwd,
    name: name || undefined,
    worktree: true,
  });
  ui.windows.change(addWindow);
  ui.show(session);
}

/** The list stays open under a file's diff, so Esc goes back to it. */
async function review({ ui, session }: SessionContext): Promise<void> {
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
  ui.overlays.open(new PickerOverlay(ui, { title, entries, preview, empty }, (path) => ui.attempt(open(path))));
}
