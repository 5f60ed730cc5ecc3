import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QuestionDraft } from '../../question/question.ts';
import { resetTime } from '../../session/claude/stream/notices.ts';
import type { SessionEvent } from '../../session/events.ts';
import { isFromUser } from '../../session/message.ts';
import { errorText } from '../../text/format.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** The two clocks may differ a little. */
const MARGIN_MS = 2000;
const AT_GATE = 'The limit has reset. Claude was not told to continue, because it waits for your answer.';

interface Offer {
  readonly resetsAt: number;
  readonly calledOff: AbortController;
}

/** When a plan limit stops a turn, says when it lifts and offers to continue then. */
export function limitFeature(): Feature {
  const offers = new WeakMap<HostedSession, Offer>();

  function callOff(session: HostedSession): void {
    offers.get(session)?.calledOff.abort();
    offers.delete(session);
  }

  return {
    onEvent(session, event) {
      if (movesOn(event) || session.info.closed) return callOff(session);
      const resetsAt = session.state.limitResetsAt;
      const isLimited = event.type === 'turn-ended' && event.reply.outcome === 'failed' && resetsAt !== undefined;
      // A turn that the user did not start may meet the same limit, and the user's answer still holds.
      if (!isLimited || offers.get(session)?.resetsAt === resetsAt) return;
      callOff(session);
      const calledOff = new AbortController();
      offers.set(session, { resetsAt, calledOff });
      continueAt(session, resetsAt, calledOff.signal).catch((error: unknown) => {
        if (!calledOff.signal.aborted)
          session.record({ type: 'noticed', tone: 'warning', text: `Claude did not continue. ${errorText(error)}` });
      });
    },
  };
}

/** Whether the conversation has left the work that the limit stopped. */
function movesOn(event: SessionEvent): boolean {
  if (event.type === 'message-accepted') return isFromUser(event.message);
  // A resume can open with a turn of no words.
  if (event.type === 'turn-ended') return event.reply.outcome === 'finished' && event.reply.text !== '';
  return event.type === 'message-imported' || event.type === 'rewound' || event.type === 'cleared';
}

async function continueAt(session: HostedSession, resetsAt: number, signal: AbortSignal): Promise<void> {
  const time = resetTime(resetsAt);
  const answer = await session.ask(limitQuestion(time), signal);
  if (answer?.[0]?.keys[0] !== 'y') return;
  session.record({
    type: 'noticed',
    tone: 'info',
    text: `Claude continues on ${time}, unless you send a message or end the server first.`,
  });
  // In steps by the wall clock, because a timer stands still while a laptop sleeps.
  while (Date.now() < resetsAt + MARGIN_MS) await sleep(MARGIN_MS, undefined, { signal });
  // Claude would read any message as the answer to its gate.
  if (session.state.gate.up) return session.record({ type: 'noticed', tone: 'info', text: AT_GATE });
  const text = 'The usage limit has reset. Continue where you left off.';
  session.send({
    id: randomUUID(),
    text,
    literal: true,
    origin: { kind: 'request', label: 'Continue after the limit' },
  });
}

const limitQuestion = (time: string): QuestionDraft => ({
  kind: 'limit',
  summary: `has reached a plan limit, until ${time}`,
  steps: [
    {
      statement: `The plan’s limit resets on ${time}.`,
      title: 'Continue then?',
      choices: [
        { key: 'y', word: 'yes', head: 'Yes, continue when it resets', verdict: 'allow' },
        { key: 'n', word: 'no', head: 'No', verdict: 'deny' },
      ],
    },
  ],
});
