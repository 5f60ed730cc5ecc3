// Messages to Claude, who wrote them, and the replies that they end in.
import type { ThreadOrigin } from '../thread/types.ts';

export interface Image {
  readonly name: string;
  readonly mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  /** Base64. */
  readonly data: string;
}

/** Who wrote a message, which decides how the transcript draws it. */
export type Origin =
  | { readonly kind: 'user' }
  | { readonly kind: 'gate'; readonly question: string; readonly label: string }
  /** The output of a `!` command, which Claude reads without replying. */
  | { readonly kind: 'shell'; readonly command: string; readonly output: string; readonly exitCode: number | null }
  /** Mullion's own words for something that the user asked for, such as resuming a run. */
  | { readonly kind: 'request'; readonly label: string }
  | ThreadOrigin;

export interface Message {
  /** A UUID, which Claude Code uses for the message too. */
  readonly id: string;
  /** What Claude reads. */
  readonly text: string;
  readonly origin: Origin;
  /** Only text: `@path` attaches nothing and `/command` runs nothing. */
  readonly literal: boolean;
  /** The names of attached images. Their bytes stay out of the journal. */
  readonly images?: readonly string[];
  /** Its sender waits for the reply, so it starts a turn, alone. What the user types may still join that turn. */
  readonly needsOwnTurn?: boolean;
  /** The id of the gate that was on the user's screen when it was typed, or null for none. A script does not say. */
  readonly seenGate?: string | null;
}

/** How the work that a message set off came to an end. */
export interface Reply {
  readonly outcome: 'finished' | 'failed' | 'stopped' | 'closed';
  /** Claude's last words, or the reason for a failure. */
  readonly text: string;
}

/** Whether the user is behind it, as opposed to another session. */
export const isFromUser = ({ origin }: Message): boolean => origin.kind !== 'thread' && origin.kind !== 'report';

/** What the user typed for a message, or nothing where another wrote it. */
export function typedText({ text, origin }: Message): string | undefined {
  if (origin.kind === 'shell') return `!${origin.command}`;
  return origin.kind === 'user' || origin.kind === 'gate' ? text : undefined;
}

/** What to call a message in a list, without the frame that Claude reads it in. */
export function messageLabel(message: Message): string {
  const { origin } = message;
  if (origin.kind === 'thread') return `From ${origin.name}: ${origin.body}`;
  if (origin.kind === 'report') return `Report from ${origin.entries.map(({ from }) => from.name).join(', ')}`;
  return origin.kind === 'request' ? origin.label : (typedText(message) ?? message.text);
}

/** The exit code is null for a command that was stopped. */
export type ShellResult = Pick<Extract<Origin, { kind: 'shell' }>, 'output' | 'exitCode'>;

/** A `!` command and its output as a message, in the tags that Claude Code's own UI uses. */
export function shellMessage(command: string, { output, exitCode }: ShellResult, id: string): Message {
  const failure = exitCode === null ? 'Stopped before it finished' : `Exit code ${exitCode}`;
  const text = [
    xmlElement('bash-input', command),
    xmlElement('bash-stdout', output),
    xmlElement('bash-stderr', exitCode === 0 ? '' : failure),
  ].join('\n');
  return { id, text, literal: true, origin: { kind: 'shell', command, output, exitCode } };
}

const xmlElement = (tag: string, text: string): string =>
  `<${tag}>${text.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</${tag}>`;
