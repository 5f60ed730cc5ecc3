// Which sessions are threads and sub-threads, and which of them a `SendMessage` is meant for.
import type { SessionInfo } from '../../session/state.ts';
import { Refusal } from '../../system/refusal.ts';
import { resolveAddress } from '../../thread/address.ts';
import { isThread, linkAsThread, linkUnder, threadIdOf } from '../../thread/membership.ts';
import type { ThreadLink } from '../../thread/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';

export interface ThreadChange {
  readonly ask?: boolean;
  readonly add: readonly HostedSession[];
  readonly remove: readonly HostedSession[];
}

/** Makes the session a thread if it is not one. Every rule is checked before anything changes. */
export function changeThread(thread: HostedSession, { ask, add, remove }: ThreadChange): void {
  const stranger = remove.find(({ info }) => threadIdOf(info) !== thread.id);
  if (stranger) throw new Refusal(`${stranger.info.name} is not a sub-thread of ${thread.info.name}.`);
  const own = linkAsThread(thread.info, ask);
  const joining = add.map((session) => [session, linkUnder(thread.info, session.info)] as const);
  setLink(thread, own);
  for (const session of remove) setLink(session, null);
  for (const [session, link] of joining) setLink(session, link);
}

/** The monitor sees the change, and lets the sub-threads go. */
export function endThread(thread: HostedSession): void {
  if (!isThread(thread.info)) throw new Refusal(`${thread.info.name} is not a thread.`);
  setLink(thread, null);
}

/** The link for a session that is about to be made in this folder group. */
export const checkNewSubThread = (sessions: Sessions, threadId: string, group: string): ThreadLink =>
  linkUnder(sessions.find(threadId).info, { id: '', name: 'the new session', group, thread: null });

export const subThreadsOf = (sessions: Sessions, thread: HostedSession): HostedSession[] =>
  sessions.list().filter(({ info }) => threadIdOf(info) === thread.id);

/** The open session that a sub-thread's link names. */
export function threadAbove(sessions: Sessions, info: SessionInfo): HostedSession | undefined {
  const id = threadIdOf(info);
  return id === undefined ? undefined : sessions.get(id);
}

/** A first sub-thread makes its parent a thread, unless the parent was closed or moved while it was being made. */
export function welcomeSubThread(sessions: Sessions, session: HostedSession): void {
  const parent = threadAbove(sessions, session.info);
  if (parent && !threadIdOf(parent.info)) setLink(parent, linkAsThread(parent.info));
  else releaseIfOrphaned(sessions, session);
}

export function releaseIfOrphaned(sessions: Sessions, session: HostedSession): void {
  const parent = threadAbove(sessions, session.info)?.info;
  const hasThread = parent !== undefined && isThread(parent) && !parent.closed;
  if (threadIdOf(session.info) && !hasThread) setLink(session, null);
}

function setLink(session: HostedSession, thread: ThreadLink | null): void {
  if (JSON.stringify(thread) !== JSON.stringify(session.info.thread))
    session.record({ type: 'thread-changed', thread });
}

/** What becomes of a `SendMessage` that Mullion takes over. */
export type Addressee = { readonly subThread: HostedSession } | { readonly refusal: string };

const ANSWER_IN_REPLY =
  'Nothing was sent: a sub-thread does not message its thread or the other sub-threads. Put this in your final reply, which goes back to the thread by itself.';

/** Nothing, for a message that is left to Claude Code. */
export function addresseeOf(sessions: Sessions, sender: HostedSession, to: string): Addressee | undefined {
  const above = threadAbove(sessions, sender.info);
  if (above) {
    const family = [above, ...subThreadsOf(sessions, above)].map(({ info }) => info);
    return resolveAddress(to, family).length > 0 ? { refusal: ANSWER_IN_REPLY } : undefined;
  }
  const [subThread, ...others] = subThreadsCalled(sessions, sender, to);
  if (subThread && others.length > 0)
    return { refusal: 'Nothing was sent: that could mean several sub-threads. Give the exact name of one.' };
  return subThread && { subThread };
}

/** A sub-thread that was renamed still answers to the name that Claude was told. */
function subThreadsCalled(sessions: Sessions, thread: HostedSession, to: string): HostedSession[] {
  const infos = subThreadsOf(sessions, thread).map(({ info }) => info);
  const current = resolveAddress(to, infos);
  const named = current.length > 0 ? current : resolveAddress(to, thread.info.briefing?.subThreads ?? []);
  return named.flatMap(({ id }) => sessions.get(id) ?? []).filter(({ info }) => threadIdOf(info) === thread.id);
}
