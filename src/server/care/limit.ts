import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { QuestionDraft } from '../../question/question.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** The two clocks may differ a little. */
const MARGIN_MS = 2000;

/** When a plan limit stops a turn, says when it lifts and offers to continue then. Any message calls that off. */
export function limitFeature(): Feature {
  const offers = new WeakMap<HostedSession, AbortController>();
  return {
    onEvent(session, event) {
      const { limitResetsAt } = session.state;
      const isLimited = event.type === 'turn-ended' && event.reply.outcome === 'failed' && limitResetsAt !== undefined;
      if (isLimited || event.type === 'message-accepted' || session.info.closed) offers.get(session)?.abort();
      if (!isLimited) return;
      const offer = new AbortController();
      offers.set(session, offer);
      continueAt(session, limitResetsAt, offer.signal).catch(() => {});
    },
  };
}

async function continueAt(session: HostedSession, resetsAt: number, signal: AbortSignal): Promise<void> {
  const time = new Date(resetsAt).toLocaleString('en-GB', {
    weekday: 'short',
    hour: '2-digit',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  const answer = await session.ask(limitQuestion(time), signal);
  if (answer?.[0]?.keys[0] !== 'y') return;
  session.record({
    type: 'noticed',
    tone: 'info',
    text: `Claude continues on ${time}, unless you send a message or end the server first.`,
  });
  // In steps by the wall clock, because a timer stands still while a laptop sleeps.
  while (Date.now() < resetsAt + MARGIN_MS) await sleep(MARGIN_MS, undefined, { signal });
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
