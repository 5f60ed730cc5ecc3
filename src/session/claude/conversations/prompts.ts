// Claude Code files many things as the user's turn, and tells them apart by the tag that they start with.
import { stripVTControlCharacters } from 'node:util';
import type { Message } from '../../message.ts';
import type { Entry, Prompt } from './entries.ts';
import { relayedOrigin } from './relayed.ts';

const NOT_TYPED =
  /^(<(task-notification|local-command-\w+|bash-std\w+|system-reminder)>|\[Request interrupted by user)/;

/** A prompt as the user or a thread sent it, if one did. The output of a `!` command is in the prompt that follows it. */
export function messageOf({ id, text, images, isFromUser }: Prompt, next?: Prompt): Message | undefined {
  if (!isFromUser || NOT_TYPED.test(text) || (!text.trim() && images === 0)) return undefined;
  const origin = relayedOrigin(id, text);
  if (origin) return { id, text, origin, literal: true };
  if (text.startsWith('<bash-input>'))
    return shellMessage(id, text.includes('<bash-stdout>') ? text : text + (next?.text ?? ''));
  const typed = text.startsWith('<command-')
    ? `${inTag('command-name', text)} ${inTag('command-args', text)}`.trim()
    : text;
  const names = Array.from({ length: images }, (_, index) => `image ${index + 1}`);
  return { id, text: typed, origin: { kind: 'user' }, literal: false, ...(images > 0 && { images: names }) };
}

export const isCompactCommand = ({ body }: Entry): boolean =>
  body.kind === 'prompt' && /^\/compact\b/.test(messageOf(body)?.text ?? '');

function shellMessage(id: string, text: string): Message {
  const part = (tag: string): string =>
    inTag(tag, text).replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  const output = stripVTControlCharacters([part('bash-stdout'), part('bash-stderr')].filter(Boolean).join('\n'));
  // The file does not say how the command ended.
  return { id, text, origin: { kind: 'shell', command: part('bash-input'), output, exitCode: 0 }, literal: true };
}

export function inTag(tag: string, text: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.indexOf(`</${tag}>`)];
  return start === -1 || end < start ? '' : text.slice(start + tag.length + 2, end);
}
