import type { Message } from './message.ts';
import type { SessionState } from './state.ts';

/** A turn is under way or queued, so a message sent now would have to wait, or would join it. */
export const isInTurn = ({ turn, queue }: SessionState): boolean => turn !== undefined || queue.length > 0;

/** The messages that started or joined the turn in progress. */
export const messagesOfTurn = ({ turn, items }: SessionState): Message[] =>
  items.flatMap((item) => (item.kind === 'message' && turn?.messages.includes(item.id) ? [item.message] : []));
