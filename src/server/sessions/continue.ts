// Continuing: picks up the work that the end of a server cut off. Only the user starts it, and it approves nothing.
import { type CutOff, continueRequest, unsentBy } from '../../session/cut-off.ts';
import type { Message } from '../../session/message.ts';
import { derivedId } from '../../system/ids.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { isThread } from '../../thread/membership.ts';
import { syncSavedGate } from '../gates/saved-gate.ts';
import { isAnswer } from '../gates/translate.ts';
import { subThreadsOf } from '../threads/membership.ts';
import { resumeMessage, runAt } from '../workflows/runs.ts';
import type { HostedSession } from './hosted-session.ts';
import type { Sessions } from './registry.ts';

/** What became of one session. */
export type Continuation = { readonly id: string; readonly name: string } & (
  | { readonly outcome: 'continued' | 'waiting'; readonly doing: string }
  | { readonly outcome: 'not-cut-off' }
  | { readonly outcome: 'refused'; readonly reason: string }
);

const AT_GATE =
  'Claude waits for your answer, which continuing never gives. Unsent messages stay unsent, and a workflow can be resumed from its card.';

/** Continues these sessions, and the sub-threads that their rounds wait for. One's refusal does not stop the others. */
export function continueSessions(
  sessions: Sessions,
  named: readonly HostedSession[],
  env: Environment,
): Continuation[] {
  const subThreads = named.flatMap((session) => cutOffSubThreads(sessions, session));
  // Sub-threads go first, since a round takes one that is still cut off to have failed.
  return [...new Set([...subThreads, ...named])].map((session): Continuation => {
    const { id, name } = session.info;
    const { cutOff } = session.state;
    if (!cutOff) return { id, name, outcome: 'not-cut-off' };
    try {
      return { id, name, outcome: continueSession(session, cutOff, env), doing: cutOff.doing };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { id, name, outcome: 'refused', reason: error.message };
    }
  });
}

function cutOffSubThreads(sessions: Sessions, thread: HostedSession): HostedSession[] {
  const { cutOff, round } = thread.state;
  if (!cutOff?.hasRound || thread.runtime.refusal !== undefined) return [];
  return subThreadsOf(sessions, thread).filter(
    ({ id, state }) => state.cutOff && round?.sends.some(({ to, stage }) => to === id && stage === 'working'),
  );
}

function continueSession(session: HostedSession, cutOff: CutOff, env: Environment): 'continued' | 'waiting' {
  session.runtime.checkAvailable();
  if (!session.process) syncSavedGate(session);
  const isAtGate = session.state.gate.up !== undefined;
  const mayGo = (message: Message): boolean => !isAtGate || !isAnswer(message);
  const requests = [...resumeRequests(session, cutOff), continueRequest(cutOff, session.state) ?? []]
    .flat()
    .filter(mayGo);
  const unsent = unsentBy(cutOff, session.state.items).filter(mayGo);
  const messages = [...requests.map(({ id }) => id), ...unsent.map(({ id }) => derivedId(id))];

  session.commit({ type: 'continued', messages });
  // None of them was written for a gate, so one that comes up before they are delivered rejects them.
  for (const request of requests) session.delivery.send({ ...request, seenGate: null }, env);
  for (const { id } of unsent) session.delivery.resend(id, env, { seenGate: null });
  if (cutOff.hasRound && isThread(session.info)) {
    // Now, so that the report finds it running in the user's environment.
    session.wakeSoon(env);
    session.rounds.restore(true);
  }
  if (isAtGate) session.record({ type: 'noticed', tone: 'info', text: AT_GATE });
  return isAtGate ? 'waiting' : 'continued';
}

/** The transcript says why a run gets none. */
const resumeRequests = (session: HostedSession, { runs }: CutOff): Message[] =>
  runs.flatMap((card) => {
    try {
      const run = runAt(session, card);
      // It may have finished while the server was ending.
      return run.status === 'completed' ? [] : resumeMessage(session, run);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      session.record({ type: 'noticed', tone: 'warning', text: error.message });
      return [];
    }
  });
