// When a plan limit, the rate limit of a subscription, stops a turn, says when it lifts and offers to continue then.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QuestionDraft } from '../../question/question.ts';
import type { SessionEvent } from '../../session/events.ts';
import { isFromUser } from '../../session/message.ts';
import { errorText, resetTime } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Monitor } from './index.ts';

/** The two clocks may differ a little. */
const MARGIN_MS = 2000;
const AT_GATE = 'The limit has reset. Claude was not told to continue, because it waits for your answer.';

export function planLimitMonitor(session: HostedSession): Monitor {
  let offer: { readonly resetsAt: number; readonly withdraw: AbortController } | undefined;

  function withdrawOffer(): void {
    offer?.withdraw.abort();
    offer = undefined;
  }

  return (event) => {
    if (movesOn(event) || session.info.closed) return withdrawOffer();
    const resetsAt = session.state.limitResetsAt;
    // The last server's offer, or the answer to it, went with that server.
    const wasOffered = event.type === 'process-adopted' && session.state.failure !== undefined;
    const isLimited =
      resetsAt !== undefined && (wasOffered || (event.type === 'turn-ended' && event.reply.outcome === 'failed'));
    // A turn that the user did not start may meet the same limit, and the user's answer still holds.
    if (!isLimited || offer?.resetsAt === resetsAt) return;
    withdrawOffer();
    const withdraw = new AbortController();
    offer = { resetsAt, withdraw };
    continueAt(session, resetsAt, withdraw.signal).catch((error: unknown) => {
      if (!withdraw.signal.aborted)
        session.record({ type: 'noticed', tone: 'warning', text: `Claude did not continue. ${errorText(error)}` });
    });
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
  session.delivery.send({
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
