// The types of threads that a session's state and its messages store.
import type { Reply } from '../session/message.ts';

export type ThreadLink =
  { readonly role: 'thread'; readonly ask: boolean } | { readonly role: 'sub'; readonly thread: string };

export interface SessionRef {
  readonly id: string;
  readonly name: string;
}

/** What the rules of membership need to know of a session. */
export interface Member extends SessionRef {
  readonly group: string;
  readonly thread: ThreadLink | null;
}

/** What a session's Claude was last told about its sub-threads. */
export interface Briefing {
  readonly subThreads: readonly SessionRef[];
  /** The conversation has been cut or compacted since, so Claude may remember all, some or none of it. */
  readonly faded: boolean;
}

export interface NarratedReply extends Reply {
  /** The end of what Claude said between its tool calls on the way, which the reply may refer to. */
  readonly narration?: string;
}

export interface ReportEntry extends NarratedReply {
  readonly from: SessionRef;
  /** Set when `text` is only the start of the reply: the length of the whole, and where that is kept. */
  readonly cut?: { readonly fullLength: number; readonly id: string; readonly path: string };
}

export type ThreadOrigin =
  /** `body` is the thread's own words, without their frame. */
  | { readonly kind: 'thread'; readonly thread: string; readonly name: string; readonly body: string }
  | { readonly kind: 'report'; readonly entries: readonly ReportEntry[] };
