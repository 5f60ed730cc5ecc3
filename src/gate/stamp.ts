/** A message of a conversation, with the ids of the tool calls that it makes or answers. */
export interface Said {
  readonly role: 'user' | 'assistant';
  readonly text: string;
  readonly toolIds: readonly string[];
}

/**
 * Where a conversation ends, in the form that the workflow engine's own plugin compares. The newest tool id tells apart
 * a conversation that moved on and came to rest on the same words.
 */
export function stampOf(conversation: readonly Said[]): string | undefined {
  const last = conversation.findLast((said) => !isInterruption(said));
  return last && JSON.stringify([last.role, last.text, last.toolIds, newestToolId(conversation) ?? null]);
}

export const newestToolId = (conversation: readonly Said[]): string | undefined =>
  conversation.findLast(({ toolIds }) => toolIds.length > 0)?.toolIds.at(-1);

/** Claude Code writes these around an interrupted turn, at times long after it. */
const isInterruption = ({ role, text, toolIds }: Said): boolean =>
  role === 'user'
    ? text.startsWith('[Request interrupted by user')
    : text === 'No response requested.' && toolIds.length === 0;
