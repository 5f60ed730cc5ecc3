import { resolveAddress } from '../../thread/address.ts';
import { threadIdOf } from '../../thread/membership.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { subThreadsOf, threadAbove } from './membership.ts';

/** What becomes of a `SendMessage` that Mullion takes over. */
export type Addressee = { readonly subThread: HostedSession } | { readonly refusal: string };

const ANSWER_IN_REPLY =
  'Nothing was sent: a sub-thread does not message its thread or the other sub-threads. Put this in your final reply, which goes back to the thread by itself.';

/** Nothing, for a message that is left to Claude Code. */
export function addresseeOf(sessions: Sessions, sender: HostedSession, to: string): Addressee | undefined {
  const above = threadAbove(sessions, sender);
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
