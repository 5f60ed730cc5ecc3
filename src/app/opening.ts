// What the UI shows first: the folder or the sessions that the command line named.
import type { Link } from '../link/link.ts';
import type { CommandContext } from './commands/command.ts';
import { startSession } from './commands/new-session.ts';
import { sessionKeyIn } from './layout/tiling.ts';
import { addWindow, allSlots } from './layout/workspace.ts';
import type { Session } from './model/session.ts';

export type OpenRequest = { readonly folder: string } | { readonly sessions: readonly string[] };

/** With no saved layout, a bare attach tiles this many of the newest sessions. */
const TILED_AT_FIRST = 4;

/** Puts on the screen what the command line asked for, keeping the saved windows. */
export async function openRequested(ui: CommandContext, link: Link, request: OpenRequest): Promise<void> {
  ui.panes.prune();
  if ('folder' in request) return openFolder(ui, link, request.folder);
  const named = await Promise.all(request.sessions.map((name) => link.call('find', { name })));
  if (named.length > 0) return ui.tile(named.map((summary) => ui.hosts.adopt(link, summary)));
  const there = sessionsOn(ui, link);
  if (!there.some((session) => hasPane(ui, session))) ui.tile(there.slice(-TILED_AT_FIRST));
  else if (link.host) showOneOf(ui, there);
}

async function openFolder(ui: CommandContext, link: Link, folder: string): Promise<void> {
  const cwd = await link.call('resolveFolder', { folder });
  // Someone who detached from one of the folder's worktrees comes back to it.
  const left = ui.hosts.get(sessionKeyIn(ui.windows.focused));
  if (left?.link === link && left.summary.info.worktree && left.summary.info.group === cwd) return;
  const there = sessionsOn(ui, link).filter(({ summary }) => summary.info.cwd === cwd);
  if (there.length > 0) return showOneOf(ui, there);
  ui.windows.change(addWindow);
  await startSession(ui, { link, cwd });
}

function showOneOf(ui: CommandContext, sessions: readonly Session[]): void {
  const withPane = sessions.filter((session) => hasPane(ui, session));
  const shown = withPane.find(({ key }) => key === sessionKeyIn(ui.windows.focused)) ?? withPane.at(-1);
  if (shown) ui.show(shown);
  else ui.tile(sessions.slice(-1));
}

const sessionsOn = (ui: CommandContext, link: Link): Session[] =>
  ui.hosts.sessions.filter((session) => session.link === link);

const hasPane = (ui: CommandContext, { key }: Session): boolean =>
  allSlots(ui.windows.workspace).some((slot) => sessionKeyIn(slot) === key);
