import type { Message } from './message.ts';

/** What the user typed for a message, or nothing where another wrote it. */
export function typedText({ text, origin }: Message): string | undefined {
  if (origin.kind === 'shell') return `!${origin.command}`;
  return origin.kind === 'user' || origin.kind === 'gate' ? text : undefined;
}

/** What to call a message in a list, without the frame that Claude reads it in. */
export function wordsOf(message: Message): string {
  const { origin } = message;
  if (origin.kind === 'thread') return `From ${origin.name}: ${origin.body}`;
  if (origin.kind === 'report') return `Report from ${origin.entries.map(({ from }) => from.name).join(', ')}`;
  return origin.kind === 'request' ? origin.label : (typedText(message) ?? message.text);
}
