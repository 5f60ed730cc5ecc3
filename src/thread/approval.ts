// Approving a thread's send: the question to the user, and what the answer means.
import type { Answer, QuestionDraft } from '../question/question.ts';
import { UNATTENDED_ROUNDS, UNATTENDED_SENDS } from './round.ts';

export type Decision =
  { readonly verdict: 'send'; readonly text: string } | { readonly verdict: 'refuse'; readonly reason: string };

const UNATTENDED_WARNING = `Asking is off, but this thread has gone ${UNATTENDED_ROUNDS} rounds or ${UNATTENDED_SENDS} messages with no word from you.`;

/**
 * The question whether to send a message. `askingIsOn` is false when the thread asks only because it has run unattended
 * for too long.
 */
export const sendQuestion = (to: string, message: string, askingIsOn: boolean): QuestionDraft => ({
  kind: 'send',
  summary: `wants to send a message to ${to}`,
  steps: [
    {
      title: `Send this to ${to}?`,
      statement: askingIsOn ? undefined : UNATTENDED_WARNING,
      details: [{ kind: 'text', text: message }],
      choices: [
        { key: 'y', word: 'send', head: 'Send it', verdict: 'allow' },
        {
          key: 'e',
          word: 'edit',
          head: 'Edit it first',
          input: { prompt: 'Message', initial: message, required: true },
        },
        { key: 'n', word: 'refuse', head: 'No, and say why', verdict: 'deny', input: { prompt: 'Why not?' } },
      ],
    },
  ],
});

/** What an answer decides. Anything but a plain yes or an edit is a refusal. */
export function decisionOf([step]: Answer, message: string): Decision {
  const [key] = step?.keys ?? [];
  if (key === 'y') return { verdict: 'send', text: message };
  if (key === 'e' && step?.text) return { verdict: 'send', text: step.text };
  const why = step?.text?.trim();
  return { verdict: 'refuse', reason: `The user refused to send this message${why ? `, and said: ${why}` : '.'}` };
}

/** What the thread's Claude reads as the result of a send that went. */
export function deliveryReceipt(to: string, written: string, sent: string): string {
  const delivered = `Delivered to ${to}. Its reply will be in the report that follows the end of your turn.`;
  return sent === written
    ? delivered
    : `${delivered} The user edited the message first, and this is what was sent:\n\n${sent}`;
}
