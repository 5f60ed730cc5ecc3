import type { Environment } from '../system/paths.ts';
import type { Message } from './message.ts';
import type { SessionInfo } from './state.ts';

/** The conversations that the agent has saved. */
export interface Conversations {
  /** Those of the messages that the session's conversation has. Nothing if it can't be read. */
  savedMessages(info: SessionInfo, messages: readonly Message[]): Message[] | undefined;
  /** The id of the conversation, written to since that time, that has one of the messages. */
  findByMessages(info: SessionInfo, messages: readonly Message[], since: number): string | undefined;
  /** Keeps the agent's clean-up from deleting the session's conversation. */
  renew(info: SessionInfo): void;
  /** The conversations that a process on this machine has open, Mullion's own processes included. */
  listOpen(env: Environment): Promise<OpenConversation[]>;
  /** Calls back when `listOpen` may have changed. Returns false if it can't yet, as before the agent's first run. */
  watchOpen(env: Environment, onChange: () => void): boolean;
}

export interface OpenConversation {
  readonly pid: number;
  readonly conversation: string;
}
