// The events of a session. Their types and fields are stored in the journal, so they can't be renamed.

import type { GateEvent } from '../gate/machine.ts';
import type { Question } from '../question/question.ts';
import type { ProcessId } from '../system/processes.ts';
import type { StoredRound } from '../thread/round.ts';
import type { ThreadLink } from '../thread/types.ts';
import type { RunChange, TaskChange } from '../workflow/types.ts';
import type { CutOff } from './cut-off.ts';
import type { RewindTarget } from './fold-rewind.ts';
import type { CutCause, Item, MessageItem, TextItem, Tone, ToolCall, ToolResult } from './items.ts';
import type { Message, Reply } from './message.ts';
import type {
  ChangeSize,
  ChecklistEntry,
  Meters,
  Pending,
  SessionInfo,
  ShellProcess,
  StatusSpan,
  Stream,
} from './state.ts';

/** Events that add to the transcript or change an item in it. `entry` is Claude Code's id for the same thing. */
export type ItemEvent =
  | ({ readonly type: 'said' } & Pick<TextItem, 'kind' | 'text' | 'entry' | 'response'>)
  /** The response broke off, at the token limit or with its connection, and Claude has been asked to go on with it. */
  | { readonly type: 'response-cut'; readonly cause: CutCause }
  /** Claude Code has dropped these entries from its conversation. */
  | { readonly type: 'retracted'; readonly entries: readonly string[]; readonly entry?: string }
  | { readonly type: 'tool-called'; readonly id: string; readonly call: ToolCall; readonly entry?: string }
  | { readonly type: 'tool-finished'; readonly id: string; readonly result: ToolResult; readonly entry?: string }
  | { readonly type: 'run-changed'; readonly id: string; readonly change: RunChange }
  | { readonly type: 'task-changed'; readonly id: string; readonly change: TaskChange }
  | { readonly type: 'noticed'; readonly tone: Tone; readonly text: string }
  /** The final form of an item that outlived its page, added to that page. */
  | { readonly type: 'item-settled'; readonly item: Item }
  | { readonly type: 'page-turned' };

/** Events that move a message through the queue and into the transcript. */
export type MessageEvent =
  | { readonly type: 'message-accepted'; readonly message: Message }
  /** The process has said that it has this queued message. */
  | { readonly type: 'message-delivered'; readonly id: string }
  | { readonly type: 'message-started'; readonly id: string }
  /** From Claude Code's own record of a conversation that went on elsewhere. */
  | { readonly type: 'message-imported'; readonly message: Message; readonly entry: string }
  | { readonly type: 'message-noted'; readonly id: string; readonly note: NonNullable<MessageItem['note']> }
  /** Claude Code took it, but died before it had saved it. */
  | { readonly type: 'message-lost'; readonly id: string }
  /** Mullion will not deliver a queued message, which becomes an unsent one. */
  | { readonly type: 'message-rejected'; readonly id: string; readonly reason: string }
  /** The user took back a queued message, or sent an unsent one again. */
  | { readonly type: 'message-withdrawn'; readonly id: string };

/** The facts of a session that change with no event of their own. */
export type SessionSettings = Omit<SessionInfo, 'id' | 'createdAt' | 'name' | 'named' | 'thread' | 'closed'>;

/** What changes a session's `info`. */
export type InfoEvent =
  | { readonly type: 'configured'; readonly patch: Partial<SessionSettings> }
  /** From now on, no message renames it. */
  | { readonly type: 'renamed'; readonly name: string }
  | { readonly type: 'thread-changed'; readonly thread: ThreadLink | null }
  | { readonly type: 'closed' }
  /** Under a name that is free now, and in no thread. */
  | { readonly type: 'reopened'; readonly name: string };

/** Events about what a session is doing: its process, turn, questions and meters. */
export type StatusEvent =
  | { readonly type: 'process-started'; readonly process: ProcessId }
  /** A new server has taken the process over. */
  | { readonly type: 'process-adopted' }
  /** Whatever was under way is over, and queued messages are unsent, but for those `spared` for the next process. */
  | { readonly type: 'process-ended'; readonly failure?: string; readonly spared?: readonly string[] }
  /** The process is about to end with the server, or has. */
  | { readonly type: 'cut-off'; readonly cutOff: CutOff }
  /** The user has picked the cut-off work up, with these messages, which follow. */
  | { readonly type: 'continued'; readonly messages: readonly string[] }
  | { readonly type: 'busy'; readonly busy: boolean }
  | { readonly type: 'activity'; readonly activity: string | null }
  | { readonly type: 'silent'; readonly isSilent: boolean }
  | { readonly type: 'shell-changed'; readonly command: string | null }
  | { readonly type: 'shell-started'; readonly process: ShellProcess }
  | { readonly type: 'change-sized'; readonly change: ChangeSize }
  | { readonly type: 'status-line'; readonly lines: readonly (readonly StatusSpan[])[] }
  | { readonly type: 'turn-started' }
  | { readonly type: 'turn-ended'; readonly reply: Reply }
  | { readonly type: 'cleared' }
  /** The one event that takes items away: for a rewind, and when a whole import replaces its end. */
  | { readonly type: 'rewound'; readonly to: RewindTarget }
  /** An import has reached this entry, and whatever it found under way was left so. */
  | { readonly type: 'caught-up'; readonly entry: string }
  | { readonly type: 'compacted'; readonly tokens?: number; readonly entry?: string }
  | { readonly type: 'asked'; readonly question: Question }
  | { readonly type: 'question-closed'; readonly id: string }
  | { readonly type: 'gate-changed'; readonly change: GateEvent }
  | { readonly type: 'awaiting-report'; readonly awaiting: boolean }
  | { readonly type: 'round-changed'; readonly round: StoredRound }
  | { readonly type: 'pending'; readonly patch: Partial<Pending> }
  | { readonly type: 'metered'; readonly patch: Partial<Meters> }
  | { readonly type: 'checklist'; readonly entries: readonly ChecklistEntry[] }
  | { readonly type: 'planned'; readonly plan: string }
  | { readonly type: 'limited'; readonly resetsAt: number }
  | { readonly type: 'card-collapsed'; readonly id: string; readonly collapsed: boolean };

export type SessionEvent = ItemEvent | MessageEvent | InfoEvent | StatusEvent;

/** An event as the journal keeps it: numbered, with the server's time. */
export type JournalEvent<Event = SessionEvent> = Event & {
  readonly seq: number;
  readonly at: number;
  /** The id of the process's message that it came from. */
  readonly cursor?: string;
};

/**
 * A piece of the block that is streaming. It reaches clients but not the journal, where the whole block follows as
 * `said`.
 */
export interface Delta extends Stream {
  readonly type: 'delta';
}

export type WireEvent = JournalEvent | Delta;
