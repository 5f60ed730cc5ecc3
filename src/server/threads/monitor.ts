// Follows a session as a thread and as a sub-thread: who belongs to whom, and how far each round has come.

import { fold } from '../../session/fold.ts';
import { isFromUser } from '../../session/message.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { errorText } from '../../text/format.ts';
import { isThread, threadIdOf } from '../../thread/membership.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { followMemory } from './briefing.ts';
import { releaseIfOrphaned, subThreadsOf, threadAbove } from './membership.ts';
import { replyOnLeaving } from './round-runner.ts';

const NO_REPORT = 'The round that was cut off gets no report. Each sub-thread keeps its own work.';

export function threadMonitor(sessions: Sessions, session: HostedSession): Monitor {
  return (event, before) => {
    if (event.type === 'closed' || event.type === 'thread-changed') followMembership(sessions, session, before.info);
    // The last server may have died before it had asked for this.
    if (event.type === 'process-adopted' && threadIdOf(session.info)) guardInbox(session);
    if (before.cutOff?.hasRound && event.type !== 'continued' && !fold(before, event).cutOff) noteNoReport(session);
    followMemory(session, event);
    threadAbove(sessions, session.info)?.rounds.followSubThread(session, event, before);
    if (event.type === 'message-accepted' && isFromUser(event.message)) session.rounds.step({ type: 'user-spoke' });
    else session.rounds.followTurn();
  };
}

/** After a restart that a thread's process did not outlive. Its report would start work, so it waits to be continued. */
export function cutOffRound(session: HostedSession, stored: SessionState): void {
  if (!stored.awaitingReport) return;
  session.record({ type: 'awaiting-report', awaiting: false });
  // Release 0.1.0 stored no round.
  if (!stored.round) noteNoReport(session);
}

function noteNoReport(session: HostedSession): void {
  if (!session.state.awaitingReport) session.record({ type: 'noticed', tone: 'warning', text: NO_REPORT });
}

function guardInbox(session: HostedSession): void {
  session.process
    ?.guardInbox()
    .catch((error: unknown) => session.runtime.stop(`Its inbox could not be guarded. ${errorText(error)}`));
}

function followMembership(sessions: Sessions, session: HostedSession, before: SessionInfo): void {
  const { info } = session;
  if (info.thread?.role !== before.thread?.role) guardInbox(session);
  if (isThread(before) && (info.closed || !isThread(info))) {
    session.rounds.step({ type: 'ended' });
    for (const subThread of subThreadsOf(sessions, session)) releaseIfOrphaned(sessions, subThread);
  }
  if (info.closed || threadIdOf(info) !== threadIdOf(before))
    threadAbove(sessions, before)?.rounds.step({ type: 'left', to: session.id, reply: replyOnLeaving(info) });
}
