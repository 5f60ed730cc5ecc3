import type { Answered } from './round.ts';
import type { NarratedReply } from './types.ts';

/** A longer reply is cut, so that one sub-thread can't fill the thread's context. */
export const REPLY_LIMIT = 16_000;
const NARRATION_LIMIT = 4000;

/** Each sub-thread's replies together. Messages that were taken in one turn share a reply, which is given once. */
export function repliesToReport(sends: readonly Answered[]): readonly Answered[] {
  const subThreads = [...new Set(sends.map(({ to }) => to))];
  return subThreads.flatMap((id) =>
    sends.filter(({ to }) => to === id).filter((send, index, theirs) => !hasSameReply(send, theirs[index + 1])),
  );
}

const hasSameReply = ({ reply }: Answered, other: Answered | undefined): boolean =>
  reply.outcome === other?.reply.outcome && reply.text === other.reply.text;

/** As much of a reply as a report holds. It never ends on half of a character. */
export const startOfReply = (text: string): string =>
  text.length <= REPLY_LIMIT ? text : text.slice(0, REPLY_LIMIT).replace(/[\ud800-\udbff]$/, '');

/** As much narration as a report holds: the part nearest the reply. */
export const endOfNarration = (text: string): string =>
  text.length <= NARRATION_LIMIT ? text : `…${text.slice(-NARRATION_LIMIT).replace(/^[\udc00-\udfff]/, '')}`;

/** A report's entry as it was said, with its narration first. */
export const wordsOfEntry = ({ narration, text }: NarratedReply): string =>
  narration ? `${narration}\n\n${text}` : text;
