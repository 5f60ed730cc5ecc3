// Making a thread, and changing its sub-threads.
import { Refusal } from '../../system/refusal.ts';
import { asksFirst, threadIdOf, whyNotUnder } from '../../thread/membership.ts';
import { UNATTENDED_ROUNDS } from '../../thread/round.ts';
import type { CommandContext, SessionContext } from '../commands/command.ts';
import type { Session } from '../model/session.ts';
import { subThreadsOf, threadOf } from '../model/session-list.ts';
import { confirm } from '../overlays/dialogs.ts';

export async function makeThread({ ui, session }: SessionContext): Promise<void> {
  await session.call('setThread', {});
  ui.toast(`${session.name} is a thread. ${ui.hint('thread-menu')} gives it sub-threads.`);
}

export async function newSubThread(context: SessionContext, { worktree }: { worktree: boolean }): Promise<void> {
  const { ui } = context;
  const thread = headOf(context);
  const name = await ui.prompt(`Name the new sub-thread of ${thread.name}`);
  if (name === undefined) return;
  const made = await ui.hosts.create(thread.link, {
    under: thread.id,
    name: name.trim() || undefined,
    worktree,
  });
  announce(ui, thread, made);
}

export async function addSubThread(context: SessionContext): Promise<void> {
  const { ui } = context;
  const thread = headOf(context);
  const mayJoin = ({ link, summary: { info } }: Session): boolean =>
    link === thread.link && !info.thread && !whyNotUnder(thread.summary.info, info);
  const empty = "Sub-threads come from the thread's own folder group, and no other session there is free.";
  const added = await pickSession(ui, `Add a sub-thread to ${thread.name}`, ui.hosts.sessions.filter(mayJoin), empty);
  if (!added) return;
  await thread.call('setThread', { add: [added.id] });
  announce(ui, thread, added);
}

/** A sub-thread takes itself out, and a thread asks which one. */
export async function removeSubThread(context: SessionContext): Promise<void> {
  const { ui, session } = context;
  const thread = requireThread(context);
  const removed = threadIdOf(session.summary.info)
    ? session
    : await pickSession(
        ui,
        'Remove a sub-thread',
        subThreadsOf(ui.hosts, thread),
        `${thread.name} has no sub-threads.`,
      );
  if (!removed) return;
  await thread.call('setThread', { remove: [removed.id] });
  ui.toast(`${removed.name} is an ordinary session again.`);
}

export async function toggleAsking(context: SessionContext): Promise<void> {
  const thread = requireThread(context);
  const ask = !asksFirst(thread.summary.info);
  await thread.call('setThread', { ask });
  const manner = ask
    ? 'asks before each send'
    : `sends without asking, for up to ${UNATTENDED_ROUNDS} rounds at a time`;
  context.ui.toast(`${thread.name} ${manner}.`);
}

export async function endThread({ ui, session }: SessionContext): Promise<void> {
  if (session.state?.awaitingReport && !(await confirmNoReport(ui, session))) return;
  await session.call('endThread', {});
  ui.toast(`${session.name} is no longer a thread.`);
}

export function tileThread(context: SessionContext): void {
  const thread = requireThread(context);
  context.ui.tile([thread, ...subThreadsOf(context.ui.hosts, thread)]);
}

/** Whom a new sub-thread goes under: from a sub-thread's pane, it is a sibling. */
const headOf = ({ ui, session }: SessionContext): Session => threadOf(ui.hosts, session) ?? session;

function requireThread({ ui, session }: SessionContext): Session {
  const thread = threadOf(ui.hosts, session);
  if (!thread) throw new Refusal(`${session.name} is not in a thread. ${ui.hint('thread-menu')} makes it one.`);
  return thread;
}

const announce = (ui: CommandContext, thread: Session, added: Session): void =>
  ui.toast(`${added.name} is a sub-thread of ${thread.name}. ${ui.hint('thread-tile')} tiles them.`);

const pickSession = (
  ui: CommandContext,
  title: string,
  sessions: readonly Session[],
  empty: string,
): Promise<Session | undefined> =>
  ui.pick({
    title,
    empty,
    entries: sessions.map((value) => ({ value, label: value.name, note: value.summary.status })),
  });

const confirmNoReport = (ui: CommandContext, thread: Session): Promise<boolean> =>
  confirm(
    ui,
    `Stop ${thread.name} being a thread?`,
    'Yes, end it',
    'Its sub-threads will carry on, but it will get no report of their work.',
  );
