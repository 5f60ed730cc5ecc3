/** A message of a conversation, with the ids of the tool calls that it makes or answers. */
export interface Said {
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
 * a conversation that moved on and came to rest on the same words.
 */
export function stampOf(conversation: readonly Said[]): string | undefined {
  const last = conversation.findLast((said) => !isInterruption(said));
  return last && JSON.stringify([last.role, last.text, last.toolIds, newestToolId(conversation) ?? null]);
}

/**
 * Whether a conversation still rests at a stamp: all that follows it is local commands and the session's own messages.
 * Claude Code may write those long after their turn, and so after the stamp was taken.
 */
export function restsAt(conversation: readonly Said[], stamp: string, ownIds: readonly string[]): boolean {
  const movesOn = (said: Said): boolean => !said.isLocal && !isInterruption(said) && !ownIds.includes(said.id ?? '');
  const last = conversation.findLastIndex(movesOn);
  return conversation.some((_, index) => index >= last && stampOf(conversation.slice(0, index + 1)) === stamp);
}

export const newestToolId = (conversation: readonly Said[]): string | undefined =>
  conversation.findLast(({ toolIds }) => toolIds.length > 0)?.toolIds.at(-1);

/** Claude Code writes these around an interrupted turn, at times long after it. */
const isInterruption = ({ role, text, toolIds }: Said): boolean =>
  role === 'user'
    ? text.startsWith('[Request interrupted by user')
    : text === 'No response requested.' && toolIds.length === 0;
