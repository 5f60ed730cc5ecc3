// Turns and the queue: which messages are in the running turn, and which must wait for the next.
import type { Message } from './message.ts';
import { isClear } from './slash-commands.ts';
import type { SessionState } from './state.ts';

/** Whether a turn is under way or queued, so that a message sent now would have to wait, or would join it. */
export const isInTurn = ({ turn, queue }: SessionState): boolean => turn !== undefined || queue.length > 0;

/** The messages that started or joined the turn in progress. */
export const messagesOfTurn = ({ turn, items }: SessionState): Message[] =>
  items.flatMap((item) => (item.kind === 'message' && turn?.messages.includes(item.id) ? [item.message] : []));

/**
 * Whether a queued message must be kept from Claude Code for now, which would merge it with others into one turn.
 * `isHeld` says which of the others are being kept.
 */
export function mustWaitForTurn({ turn, queue }: SessionState, id: string, isHeld: (id: string) => boolean): boolean {
  const position = queue.findIndex((message) => message.id === id);
  const message = queue[position];
  if (!message) return false;
  if (message.needsOwnTurn) return turn !== undefined || position > 0 || !queue.slice(1).every(({ id }) => isHeld(id));
  // Typed text steers the running turn, so it overtakes text that waits for its own. All else keeps its order.
  const overtakes = (ahead: Message): boolean => isUserText(message) && isUserText(ahead) && isHeld(ahead.id);
  return queue.slice(0, position).some((ahead) => (ahead.needsOwnTurn ? !overtakes(ahead) : isHeld(ahead.id)));
}

const isUserText = ({ origin, literal, text }: Message): boolean =>
  origin.kind === 'user' && (literal || !text.startsWith('/'));

/** Whether a queued message belongs to the conversation that a `/clear` ahead of it will begin. */
export function isBehindClear(state: SessionState, id: string): boolean {
  const index = state.queue.findIndex((message) => message.id === id);
  return index !== -1 && [...messagesOfTurn(state), ...state.queue.slice(0, index)].some(isClear);
}
