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
  /** What current models say between tool calls: a thinking block that is signed as meant for the user. */
  readonly narration?: string;
  /** A hold in a list stops the stream at that point. */
  readonly text?: string | readonly (string | Hold)[];
  readonly tools?: readonly ToolUse[];
  /** The stop reason, in place of `end_turn` or `tool_use`. */
  readonly stop?: 'max_tokens' | 'refusal' | 'tool_use';
  /** Drops the connection before the reply's end: inside its last block, or once that block is whole. */
  readonly reset?: 'in-block' | 'after-block';
  /** More headers for the response, such as those that report a plan's limits. */
  readonly headers?: Readonly<Record<string, string>>;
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
