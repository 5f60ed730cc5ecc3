// Follows a session as a thread and as a sub-thread: who belongs to whom, and how far each round has come.
import { isFromUser, type Reply } from '../../session/message.ts';
import type { SessionInfo } from '../../session/state.ts';
import { errorText } from '../../text/format.ts';
import { isThread, threadIdOf } from '../../thread/membership.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { followMemory } from './briefing.ts';
import { releaseIfOrphaned, subThreadsOf, threadAbove } from './membership.ts';

const CLOSED: Reply = { outcome: 'closed', text: 'The user closed it before it had replied.' };
const REMOVED: Reply = { outcome: 'stopped', text: 'The user took it out of the thread before it had replied.' };
const CUT_OFF =
  'The server stopped during a round. The work sent to the sub-threads is not picked up, and gets no report.';

export function threadMonitor(sessions: Sessions, session: HostedSession): Monitor {
  return (event, before) => {
    if (event.type === 'closed' || event.type === 'thread-changed') followMembership(sessions, session, before.info);
    followMemory(session, event);
    threadAbove(sessions, session.info)?.rounds.followSubThread(session, event, before);
    if (event.type === 'message-accepted' && isFromUser(event.message)) session.rounds.step({ type: 'user-spoke' });
    else session.rounds.followTurn();
  };
}

/** After a restart, which no round outlives. */
export function restoreThread(sessions: Sessions, session: HostedSession): void {
  const wasInRound = session.state.awaitingReport;
  releaseIfOrphaned(sessions, session);
  if (!wasInRound) return;
  session.record({ type: 'awaiting-report', awaiting: false });
  session.record({ type: 'noticed', tone: 'warning', text: CUT_OFF });
}

function followMembership(sessions: Sessions, session: HostedSession, before: SessionInfo): void {
  const { info } = session;
  if (info.thread?.role !== before.thread?.role)
    session.process
      ?.guardInbox()
      .catch((error: unknown) => session.runtime.stop(`Its inbox could not be guarded. ${errorText(error)}`));
  if (isThread(before) && (info.closed || !isThread(info))) {
    session.rounds.step({ type: 'ended' });
    for (const subThread of subThreadsOf(sessions, session)) releaseIfOrphaned(sessions, subThread);
  }
  if (info.closed || threadIdOf(info) !== threadIdOf(before))
    threadAbove(sessions, before)?.rounds.step({ type: 'left', to: session.id, reply: info.closed ? CLOSED : REMOVED });
}
