import type { Hold } from './hold.ts';

export interface ToolUse {
  readonly name: string;
  readonly input: Readonly<Record<string, unknown>>;
}

/** One reply of the model. Claude Code asks for the next after running `tools`; a reply without any ends the turn. */
export interface Reply {
  /** The reply does not begin until this is released. */
  readonly hold?: Hold;
  /** Milliseconds before the reply begins. */
  readonly delay?: number;
  readonly thinking?: string;
  /** A hold in a list stops the stream at that point. */
  readonly text?: string | readonly (string | Hold)[];
  readonly tools?: readonly ToolUse[];
  /** Streams this many characters every so many milliseconds, rather than all at once. */
  readonly pace?: { readonly characters: number; readonly every: number };
  /** Hears each piece of the text as it is sent. */
  readonly onPiece?: (piece: string) => void;
  /** An HTTP error in place of the reply. Claude Code gives up on a 400, and retries a 429 or a 5xx. */
  readonly error?: { readonly status: number; readonly message: string };
}

/** A string stands for a reply of only that text. */
export type Step = string | Reply;

export const replyOf = (step: Step): Reply => (typeof step === 'string' ? { text: step } : step);

export const tool = (name: string, input: ToolUse['input']): ToolUse => ({ name, input });

export const bash = (command: string, description = 'Run a command'): ToolUse => tool('Bash', { command, description });
