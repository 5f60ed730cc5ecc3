import { createHash } from 'node:crypto';
import type { Conversations } from '../../session/conversations.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { SessionState } from '../../session/state.ts';
import { messagesOfTurn } from '../../session/turn.ts';

/**
 * The events that bring a session's messages in line with its conversation, once its process has gone. Claude Code
 * reports a message and saves it at different moments, and may have died between them. A message that it did not save
 * is unsent, and one that it saved must not be sent again.
 */
export function reconcile(state: SessionState, conversations: Pick<Conversations, 'savedMessages'>): SessionEvent[] {
  const { info, queue } = state;
  const started = messagesOfTurn(state);
  const inDoubt = [...started, ...queue];
  const saved = inDoubt.length > 0 ? conversations.savedMessages(info, inDoubt) : undefined;
  if (!saved) return [];
  return [
    ...started.filter((message) => !saved.includes(message)).map(({ id }) => ({ type: 'message-lost', id }) as const),
    ...queue.filter((message) => saved.includes(message)).map(({ id }) => ({ type: 'message-started', id }) as const),
  ];
}

/** The id of a message that is sent again. It follows from the old one, so a crash in mid-resend can't make two copies. */
export const successorOf = (id: string): string =>
  createHash('sha256')
    .update(id)
    .digest('hex')
    .replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
