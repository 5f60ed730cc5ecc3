// What the server needs of the conversations that the agent saves. Their format and layout stay behind this interface.
import type { ConversationMessage } from '../gate/stamp.ts';
import type { Environment } from '../system/paths.ts';
import type { AgentConversation, ReadResult, Run, RunReport, Task, WorkflowAgent } from '../workflow/types.ts';
import type { SessionEvent } from './events.ts';
import type { MessageItem } from './items.ts';
import type { Message } from './message.ts';
import type { SessionInfo, SessionState } from './state.ts';

/** `env` selects the profile. */
export interface Conversations {
  find(env: Environment, id: string): Conversation | undefined;
  /**
   * All that have a message: those of the folder `near`, then the rest, each with the last used first. They are read
   * only as far as the caller goes on asking. `others` are from other profiles.
   */
  list(env: Environment, near: string, others?: readonly Conversation[]): AsyncIterable<ListedConversation>;
  /** The shell command that opens one in the agent's own UI. `owner` is the session whose profile has it. */
  resumeCommand(id: string, cwd: string, callerEnv: Environment, owner?: SessionInfo): string;

  /** Those of the messages that the session's conversation has. Nothing if it can't be read. */
  savedMessages(info: SessionInfo, messages: readonly Message[]): Message[] | undefined;
  /** The id of the conversation, written to since that time, that has one of the messages. */
  findByMessages(info: SessionInfo, messages: readonly Message[], since: number): string | undefined;

  /** Keeps the agent's clean-up from deleting the session's conversation, without making it the folder's latest. */
  renew(info: SessionInfo): void;

  /** The conversations that a process on this machine has open, Mullion's own processes included. */
  listOpen(env: Environment): Promise<OpenConversation[]>;
  /** Calls back when `listOpen` may have changed. Returns false if it can't yet, as before the agent's first run. */
  watchOpen(env: Environment, onChange: () => void): boolean;

  readonly runs: RunFiles;
  readonly tasks: TaskFiles;
}

/** A handle on one saved conversation. Each call reads it as it is then. */
export interface Conversation {
  readonly id: string;
  readonly profile: string;
  /** Where it is saved, for showing to the user. */
  readonly path: string;

  /** Nothing if no message can be read in it. */
  describe(): Promise<ListedConversation | undefined>;
  canResume(): Promise<boolean>;
  /** The ids of at least its last `count` entries, or of all that it has, oldest first. */
  lastEntries(count: number): Promise<string[]>;
  /** At least the last `count` things that the user and Claude said, or all of them. */
  lastExcerpts(count: number): Promise<Excerpt[]>;
  readEnd(): ConversationEnd | undefined;
  /** The total cost that the next process counts on from. Each saves its own on leaving, unless it is killed. */
  readCost(): Promise<number>;

  readAll(): Promise<Importable>;
  /** Enough of its end for about `count` items. */
  readLast(count: number): Promise<Importable & { readonly isWhole: boolean }>;
  /** What others have added, if anything. `wasRewound` says that it follows an earlier point than the cursor. */
  readSince(cursor: Cursor): Promise<(Importable & { readonly wasRewound: boolean }) | undefined>;

  /** Where to cut it to leave out a message and all that followed. Nothing if the message is not from it. */
  cutBefore(message: MessageItem): Promise<Cut | undefined>;
  /** A new conversation with the same entries, or those before one, and its own checkpoints, plan and checklist. */
  copy(beforeEntry?: string): Promise<Conversation>;
}

export interface ListedConversation extends Conversation {
  readonly cwd: string;
  /** The user's name for it, else Claude's, else its first message. */
  readonly title: string;
  /** The time of its last entry. */
  readonly usedAt: number;

  /** Looks for lower-case words in what was said. It reads about `maxBytes` at most, and the next search reads on. */
  search(words: readonly string[], maxBytes: number): Promise<TextSearch>;
  /** The first excerpt with a word that `search` has found, from just before the word. */
  excerptWith(word: string): Promise<Excerpt | undefined>;
}

export interface TextSearch {
  readonly outcome: 'found' | 'missing' | 'unfinished';
  readonly bytesRead: number;
}

/** Something that the user or Claude said. */
export interface Excerpt {
  readonly isUsers: boolean;
  readonly text: string;
}

/** The end of a conversation, by which a gate tells whether it has moved on. */
export interface ConversationEnd {
  readonly stamp: string;
  /** The last messages, oldest first. */
  readonly said: readonly ConversationMessage[];
  /** Whether an entry is on disk yet. */
  includes(entry: string): boolean;
}

/** A part of a conversation that has been read. */
export interface Importable {
  /** Records it as the events that a session would have had. */
  importInto(target: ImportTarget, findRun?: RunFinder): Promise<void>;
}

export interface ImportTarget {
  readonly state: SessionState;
  record(event: SessionEvent, at: number): void;
}

/** Given a run as it was launched, finds it as Mullion last saw it. */
export type RunFinder = (launched: Run) => Promise<Run | undefined>;

/** How far a session has followed its conversation. */
export interface Cursor {
  readonly entry: string | null;
  /** The ids of the latest messages that it sent. */
  readonly messages: readonly string[];
  /** When Claude last replied. This stands in for an entry that was never saved. */
  readonly at: number;
}

/** A cut at the `start` leaves nothing to resume. */
export type Cut =
  { readonly kind: 'start' } | { readonly kind: 'before'; readonly entry: string } | { readonly kind: 'end' };

export interface OpenConversation {
  readonly pid: number;
  readonly conversation: string;
}

export type LastCall = Pick<WorkflowAgent, 'lastTool' | 'lastToolSummary'>;

/** What the agent saves of a run. */
export interface RunFiles {
  /** Whether its finished work is saved with this conversation, the only one in which it can be resumed. */
  belongsTo(run: Run, conversation: string | null): boolean;
  readReport(run: Run): Promise<ReadResult<RunReport>>;
  /** `from` is 0, or the `next` of the last read. */
  readConversation(run: Run, agent: WorkflowAgent, from: number): Promise<ReadResult<AgentConversation>>;
  /** The whole of what a workflow agent returned, of which the run has only a preview. */
  readResult(run: Run, agent: WorkflowAgent): Promise<ReadResult<string>>;
  readLastCall(run: Run, agent: WorkflowAgent, cwd: string): Promise<LastCall | undefined>;
}

/** What the agent saves of a subagent or a background command. */
export interface TaskFiles {
  /** A subagent's. `parent` is the conversation that launched it. */
  readConversation(task: Task, parent: Conversation | undefined, from: number): Promise<ReadResult<AgentConversation>>;
  /** The last bytes that a command wrote. */
  readOutput(task: Task, bytes: number): Promise<ReadResult<string>>;
}

export const isConversationId = (id: string): boolean => /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(id);
