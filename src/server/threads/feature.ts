import { isFromUser, type Reply } from '../../session/message.ts';
import type { SessionInfo } from '../../session/state.ts';
import { isThread, threadIdOf } from '../../thread/membership.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { followMemory, takeNote } from './briefing.ts';
import { addresseeOf, releaseIfOrphaned, subThreadsOf, welcomeSubThread } from './membership.ts';
import { RoundRunner } from './round-runner.ts';

const CLOSED: Reply = { outcome: 'closed', text: 'The user closed it before it had replied.' };
const REMOVED: Reply = { outcome: 'stopped', text: 'The user took it out of the thread before it had replied.' };
const EMPTY =
  'Nothing was sent: the message is empty. There is no need to subscribe, since the report comes by itself.';
const CUT_OFF =
  'The server stopped during a round. The work sent to the sub-threads is not picked up, and gets no report.';

export function threadFeature(sessions: Sessions): Feature {
  /** By the id of the thread, from its first send. */
  const delegators = new Map<string, RoundRunner>();

  function followMembership(session: HostedSession, before: SessionInfo): void {
    const { info } = session;
    if (isThread(before) && (info.closed || !isThread(info))) {
      delegators.get(session.id)?.step({ type: 'ended' });
      delegators.delete(session.id);
      for (const subThread of subThreadsOf(sessions, session)) releaseIfOrphaned(sessions, subThread);
    }
    const threadId = threadIdOf(before);
    if (threadId && (info.closed || threadIdOf(info) !== threadId))
      delegators.get(threadId)?.step({ type: 'left', to: session.id, reply: info.closed ? CLOSED : REMOVED });
  }

  return {
    onCreate: (session) => welcomeSubThread(sessions, session),

    onLoad(session) {
      releaseIfOrphaned(sessions, session);
      if (!session.state.awaitingReport) return;
      session.record({ type: 'awaiting-report', awaiting: false });
      session.record({ type: 'noticed', tone: 'warning', text: CUT_OFF });
    },

    onEvent(session, event, before) {
      if (event.type === 'closed' || event.type === 'thread-changed') followMembership(session, before.info);
      followMemory(session, event);
      delegators.get(threadIdOf(session.info) ?? '')?.followSubThread(session, event, before);
      const delegator = delegators.get(session.id);
      if (event.type === 'message-accepted' && isFromUser(event.message)) delegator?.step({ type: 'user-spoke' });
      else delegator?.followTurn();
    },

    promptNote: (session, message) => takeNote(sessions, session, message),

    claimsSend: (session, to) => addresseeOf(sessions, session, to) !== undefined,

    async send(session, { to, message }, signal) {
      const addressee = addresseeOf(sessions, session, to) ?? { refusal: `${to} is no longer a sub-thread.` };
      if ('refusal' in addressee) return { outcome: 'refused', reason: addressee.refusal };
      if (!message.trim()) return { outcome: 'refused', reason: EMPTY };
      const delegator = delegators.get(session.id) ?? new RoundRunner(sessions, session);
      delegators.set(session.id, delegator);
      return delegator.send(addressee.subThread, message, signal);
    },
  };
}
