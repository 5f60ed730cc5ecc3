// Stamps: fingerprints of a conversation's end, which tell whether a saved gate still applies.

/** A message of a conversation, with the ids of the tool calls that it makes or answers. */
export interface ConversationMessage {
  readonly role: 'user' | 'assistant';
  readonly text: string;
  readonly toolIds: readonly string[];
  /** Claude Code's id for the entry. */
  readonly id?: string;
  /** The record of a command that asks Claude nothing, or the summary that a compaction leaves. */
  readonly isLocal?: boolean;
}

/**
 * Where a conversation ends, in the form that the workflow engine's own plugin compares. The newest tool id tells apart
 * a conversation that moved on and ended on the same words.
 */
export function stampOf(conversation: readonly ConversationMessage[]): string | undefined {
  const last = conversation.findLast((message) => !isInterruption(message));
  return last && JSON.stringify([last.role, last.text, last.toolIds, newestToolId(conversation) ?? null]);
}

/**
 * Whether a conversation still ends at a stamp: all that follows it is local commands and the session's own messages.
 * Claude Code may write those long after their turn, and so after the stamp was taken.
 */
export function stillEndsAt(
  conversation: readonly ConversationMessage[],
  stamp: string,
  ownIds: readonly string[],
): boolean {
  const advances = (message: ConversationMessage): boolean =>
    !message.isLocal && !isInterruption(message) && !ownIds.includes(message.id ?? '');
  const last = conversation.findLastIndex(advances);
  return conversation.some((_, index) => index >= last && stampOf(conversation.slice(0, index + 1)) === stamp);
}

export const newestToolId = (conversation: readonly ConversationMessage[]): string | undefined =>
  conversation.findLast(({ toolIds }) => toolIds.length > 0)?.toolIds.at(-1);

/** Whether it is one of the markers that Claude Code writes around an interrupted turn, at times long after it. */
const isInterruption = ({ role, text, toolIds }: ConversationMessage): boolean =>
  role === 'user'
    ? text.startsWith('[Request interrupted by user')
    : text === 'No response requested.' && toolIds.length === 0;
