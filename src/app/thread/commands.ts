// The commands for threads, and the thread menu.
import type { Choice } from '../../question/question.ts';
import { asksFirst } from '../../thread/membership.ts';
import type { ThreadLink } from '../../thread/types.ts';
import type { SessionContext } from '../commands/command.ts';
import { type Command, inSession } from '../commands/command.ts';
import { threadOf } from '../model/session-list.ts';
import {
  addSubThread,
  endThread,
  makeThread,
  newSubThread,
  removeSubThread,
  tileThread,
  toggleAsking,
} from './members.ts';
import { pickReply } from './report.ts';

type Role = ThreadLink['role'] | 'ordinary';

/** A command that is also a row of the thread menu, under `letter`, for sessions in these roles. */
interface Action extends Pick<Command, 'id' | 'title' | 'keys'> {
  readonly letter: string;
  readonly roles: readonly Role[];
  readonly state?: (context: SessionContext) => string;
  readonly run: (context: SessionContext) => void | Promise<void>;
}

const ACTIONS: readonly Action[] = [
  { id: 'thread-make', title: 'Make this session a thread', letter: 'm', roles: ['ordinary'], run: makeThread },
  {
    id: 'thread-new',
    title: 'New sub-thread',
    letter: 'n',
    roles: ['ordinary', 'thread', 'sub'],
    run: (context) => newSubThread(context, { worktree: false }),
  },
  {
    id: 'thread-new-worktree',
    title: 'New sub-thread in a worktree',
    letter: 'w',
    roles: ['ordinary', 'thread', 'sub'],
    run: (context) => newSubThread(context, { worktree: true }),
  },
  {
    id: 'thread-add',
    title: 'Add a session as a sub-thread',
    letter: 'a',
    roles: ['ordinary', 'thread', 'sub'],
    run: addSubThread,
  },
  { id: 'thread-remove', title: 'Remove a sub-thread', letter: 'r', roles: ['thread', 'sub'], run: removeSubThread },
  {
    id: 'thread-tile',
    title: 'Tile the thread with its sub-threads',
    keys: ['T'],
    letter: 't',
    roles: ['thread', 'sub'],
    run: tileThread,
  },
  { id: 'thread-answer', title: 'Answer a waiting sub-thread', letter: 'o', roles: ['thread'], run: answerSubThread },
  {
    id: 'thread-reply',
    title: 'Read a reply from the last report',
    letter: 'l',
    roles: ['thread'],
    run: ({ ui, session }) => pickReply(ui, session),
  },
  {
    id: 'thread-ask',
    title: 'Ask before sending to sub-threads',
    letter: 's',
    roles: ['thread'],
    state: ({ session }) => (asksFirst(session.summary.info) ? 'on' : 'off'),
    run: toggleAsking,
  },
  { id: 'thread-end', title: 'Stop being a thread', letter: 'x', roles: ['thread'], run: endThread },
];

export const threadCommands: readonly Command[] = [
  { id: 'thread-menu', title: 'Thread menu', group: 'Threads', keys: ['t'], run: inSession(openMenu) },
  ...ACTIONS.map(({ id, title, keys, run }): Command => ({ id, title, keys, group: 'Threads', run: inSession(run) })),
];

async function openMenu(context: SessionContext): Promise<void> {
  const role = context.session.summary.info.thread?.role ?? 'ordinary';
  const actions = ACTIONS.filter(({ roles }) => roles.includes(role));
  const choices = actions.map(
    ({ letter, title, state }): Choice => ({ key: letter, head: title, tail: state?.(context) }),
  );
  const answer = await context.ui.choose({ title: menuTitle(context), choices });
  await actions.find(({ letter }) => letter === answer?.keys[0])?.run(context);
}

function menuTitle({ ui, session }: SessionContext): string {
  const thread = threadOf(ui.hosts, session);
  if (!thread) return `A thread hands work to other sessions. ${session.name} is not one yet.`;
  return thread === session ? `${session.name} is a thread` : `${session.name} is a sub-thread of ${thread.name}`;
}

function answerSubThread({ ui, pane }: SessionContext): void {
  if (!pane.strip.takeKeyboard()) ui.toast('No sub-thread of this session is waiting for you.');
}
