// Scripts for the scripted model: which reply a request gets, and what a reply can hold.
import { isReply, type ModelRequest } from './request.ts';

/** A function is asked again at every request, so a later step can depend on what a tool returned. */
export type Steps = readonly Step[] | ((request: ModelRequest) => readonly Step[]);

export interface Script {
  readonly prompt: Pattern;
  readonly steps: Steps;
}

/**
 * The step that answers a request. The newest text that any script matches picks the script, and the replies since pick
 * the step. Going by the conversation alone, with no state, a retry, a resume and a fork all get the step that they
 * should.
 */
export function nextStep(scripts: readonly Script[], request: ModelRequest): Step | undefined {
  let replies = 0;
  for (const turn of request.turns.toReversed()) {
    if (isReply(turn)) replies++;
    const steps = turn.role === 'user' ? stepsFor(scripts, turn.texts) : undefined;
    if (steps) return (typeof steps === 'function' ? steps(request) : steps)[replies];
  }
  return undefined;
}

function stepsFor(scripts: readonly Script[], texts: readonly string[]): Steps | undefined {
  const matches = texts.map((text) => scripts.findLast(({ prompt }) => matchesPattern(text, prompt)));
  return matches.findLast((script) => script !== undefined)?.steps;
}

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

/** A point in a script where the model waits, so that a test can look at a moment instead of racing it. */
export class Hold {
  #arrive = (): void => {};

  /** Lets the model go on, now and whenever it comes here again. */
  release = (): void => {};

  /** Resolves when the model first gets here. */
  readonly reached = new Promise<void>((resolve) => {
    this.#arrive = resolve;
  });

  readonly #released = new Promise<void>((resolve) => {
    this.release = resolve;
  });

  pass(): Promise<void> {
    this.#arrive();
    return this.#released;
  }
}

export type Pattern = string | RegExp;

export const matchesPattern = (text: string, pattern: Pattern): boolean =>
  typeof pattern === 'string' ? text.includes(pattern) : text.search(pattern) >= 0;
