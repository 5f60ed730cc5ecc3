import type { Answer, Question, QuestionDraft } from '../question/question.ts';
import type { BashOutput, Send, SendVerdict } from '../session/agent.ts';
import type { Stamped } from '../session/events.ts';
import type { MessageItem } from '../session/items.ts';
import type { Message } from '../session/message.ts';
import type { SessionState } from '../session/state.ts';
import type { Environment } from '../system/paths.ts';
import type { HostedSession } from './sessions/hosted-session.ts';

/** The places where threads, gates and the like take part in a session's life. */
export interface Feature {
  /** For each stored session, once all are loaded and before any client is served. `stored` is its state as found. */
  onLoad?(session: HostedSession, stored: SessionState): void;
  /** For a session that has just been made, before it has a process. */
  onCreate?(session: HostedSession): void;
  /** Before a process is started. What it throws is the session's failure. */
  beforeStart?(session: HostedSession): void | Promise<void>;
  /** After each event is folded in. Events recorded from here reach every feature after this one has. */
  onEvent?(session: HostedSession, event: Stamped, before: SessionState): void;
  /** After the session's processes have gone. Returns what the user should know. */
  onClose?(session: HostedSession): Promise<string | undefined>;
  /** Variables to add to `env` for a process that is starting. An undefined value unsets one. */
  environment?(session: HostedSession, env: Environment): Environment;
  /** A message stays queued, and outlives a restart of the process, until what this returns has settled. */
  holdMessage?(session: HostedSession, message: Message): Promise<void> | undefined;
  /** Before Claude Code hears the answer to a question of its own. There is none to one that was withdrawn. */
  onAnswer?(session: HostedSession, question: QuestionDraft, answer: Answer | undefined): void;
  bashOutput?(session: HostedSession, output: BashOutput): string | undefined | Promise<string | undefined>;
  promptNote?(session: HostedSession, message: Message): MessageItem['note'];
  claimsSend?(session: HostedSession, to: string): boolean;
  send?(session: HostedSession, send: Send, signal: AbortSignal): Promise<SendVerdict>;
  answerGate?(session: HostedSession, question: Question, answer: Answer, env: Environment): void | Promise<void>;
}
