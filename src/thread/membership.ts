// The rules of which sessions can be threads and sub-threads.
import { Refusal } from '../system/refusal.ts';
import type { Member, ThreadLink } from './types.ts';

export const threadIdOf = ({ thread }: Member): string | undefined =>
  thread?.role === 'sub' ? thread.thread : undefined;

export const isThread = ({ thread }: Member): boolean => thread?.role === 'thread';

/** Whether a thread asks before it sends, which is the default. */
export const asksFirst = ({ thread }: Member): boolean => thread?.role !== 'thread' || thread.ask;

/** The link that makes a session a thread. One that is a thread already keeps its choice unless `ask` is given. */
export function linkAsThread(session: Member, ask = asksFirst(session)): ThreadLink {
  if (threadIdOf(session))
    throw new Refusal(`Threads don't nest: ${session.name} is a sub-thread, so it can't be a thread.`);
  return { role: 'thread', ask };
}

/** The link that puts a session under a thread, or under a session that is about to become one. */
export function linkUnder(thread: Member, session: Member): ThreadLink {
  const reason = whyNotUnder(thread, session);
  if (reason) throw new Refusal(reason);
  return { role: 'sub', thread: thread.id };
}

/** The rule that keeps a session from being the thread's sub-thread, if one does. */
export function whyNotUnder(thread: Member, session: Member): string | undefined {
  const current = threadIdOf(session);
  if (session.id === thread.id) return `${thread.name} can't be its own sub-thread.`;
  if (threadIdOf(thread)) return `Threads don't nest: ${thread.name} is a sub-thread, so it can't have sub-threads.`;
  if (isThread(session)) return `Threads don't nest: ${session.name} is a thread, so it can't be a sub-thread.`;
  if (current && current !== thread.id)
    return `A session has one thread at most: ${session.name} already belongs to another. Remove it from there first.`;
  if (session.group !== thread.group)
    return `Sub-threads come from the same folder group: ${session.name} is in ${session.group}, and ${thread.name} is in ${thread.group}.`;
  return undefined;
}
