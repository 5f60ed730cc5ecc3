import type { Ask } from '../question/question.ts';
import type { Conversations } from './conversations.ts';
import type { Delta, SessionEvent } from './events.ts';
import type { SessionState } from './state.ts';

export interface BashOutput {
  readonly stdout: string;
  readonly fromSubagent: boolean;
}

/** A `SendMessage` call. */
export interface Send {
  readonly to: string;
  readonly message: string;
}

export type SendVerdict =
  /** Mullion has delivered it, and Claude reads the note as the call's result. */
  { readonly outcome: 'delivered'; readonly note: string } | { readonly outcome: 'refused'; readonly reason: string };

/** What a Claude Code process needs from the session that hosts it, in Mullion's terms. */
export interface AgentHost {
  readonly state: SessionState;
  readonly ask: Ask;
  record(event: SessionEvent | Delta): void;
  /** What Claude should read in place of a successful command's output, if not the output itself. */
  bashOutput(output: BashOutput): Promise<string | undefined>;
  /** What Claude should be told along with this prompt. */
  promptNote(prompt: string): string | undefined;
  claimsSend(to: string): boolean;
  send(send: Send, signal: AbortSignal): Promise<SendVerdict>;
}

export interface Agent {
  readonly conversations: Conversations;
}
