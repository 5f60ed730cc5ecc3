// The one typed contract between server and client. It imports only types, so a client loads none of the server.
import type * as z from 'zod';
import type { WireEvent } from '../session/events.ts';
import type { SessionState } from '../session/state.ts';
import type { Summary } from '../session/summary.ts';
import type { Environment } from '../system/paths.ts';
import type { methods } from './rpc/methods/index.ts';

/** The protocol's version. Raise it whenever a client and a server of different versions would misread each other. */
export const PROTOCOL = 4;

/** Set in the environment of every hosted session, to its id. */
export const SESSION_VARIABLE = 'MULLION_SESSION';

export type MethodName = keyof typeof methods;
export type Params<Name extends MethodName> = z.input<(typeof methods)[Name]['params']>;
export type Result<Name extends MethodName> = Awaited<ReturnType<(typeof methods)[Name]['run']>>;

/**
 * The methods that wait for a link that is down, and are sent again after a break, perhaps to a new server. One belongs
 * here only if it is harmless both twice and minutes late. Any other is sent once, at once, or refused.
 */
export const RETRIED_METHODS: ReadonlySet<MethodName> = new Set<MethodName>([
  // A message shows while it waits, and the journal knows its id.
  'send',
  // The client's own drafts, history and layout.
  'claimDrafts',
  'saveDrafts',
  'saveDraftTexts',
  'listOrphanedDrafts',
  'discardOrphanedDrafts',
  'getClientData',
  'setClientData',
  'layout',
  'saveLayout',
  // Reads that fill in what is on the screen already, and open nothing.
  'agentConversation',
  'agentResult',
  'list',
  'listRuns',
  'ping',
  'runReport',
  'subscribe',
  'taskOutput',
  // What a waiting command needs.
  'awaitHandoff',
  'find',
  'reply',
]);

/** What a UI that is too old calls before it restarts itself. Every later protocol must take these as they are now. */
export const SAVING_METHODS: ReadonlySet<MethodName> = new Set<MethodName>([
  'saveDrafts',
  'saveDraftTexts',
  'saveLayout',
  'ping',
]);

/** The JSON-RPC parameters of every request. One sent again with the same command id runs once on the same server. */
export interface Envelope {
  readonly commandId: string;
  /** When to stop taking it, by the server's clock. A stalled network can deliver a request long after its client gave up. */
  readonly deadline?: number;
  readonly params: unknown;
}

/**
 * The `caller` notification, sent first by the process that opened the socket. Over SSH that is the bridge on the
 * server's own machine, so a local environment never leaves home.
 */
export interface Caller {
  readonly env: Environment;
  readonly cwd: string;
  readonly pid: number;
  readonly umask?: number;
}

/**
 * The result of `hello`. Its first five fields stay the same in every protocol, and so do the `caller` notification, the
 * envelope, the methods `shutdown` and `replace`, and an update's `ending` and `replaced`.
 */
export interface Greeting {
  readonly protocol: number;
  readonly version: string;
  /** How many sessions would lose work if the server ended now. */
  readonly working: number;
  readonly pid: number;
  /** Whether it takes `replace`. That of 0.1.0 does not. */
  readonly isReplaceable?: true;
  readonly now: number;
  readonly home: string;
  /** The caller's folder on the server's machine. */
  readonly cwd: string;
  /** What the server had to repair when it started. */
  readonly notices: readonly string[];
}

/** The server's `update` notification: all that has happened since the last one. */
export interface Update {
  /** By session id, after `subscribe`: the fields that changed, all of them for a new session, null for a closed one. */
  readonly summaries: Readonly<Record<string, Partial<Summary> | null>>;
  /** By session id: the state to start again from, for a `watch` whose cursor was missing or too old. */
  readonly snapshots: Readonly<Record<string, SessionState>>;
  /** By session id, for the sessions that the client watches. They follow any snapshot. */
  readonly events: Readonly<Record<string, readonly WireEvent[]>>;
  /** The server is ending because the user said so, and must not be started again. */
  readonly ending?: boolean;
  /** Its last word as another takes its place. It has begun no unanswered command but those with these ids. */
  readonly replaced?: { readonly unfinished: readonly string[] };
}

/** What a starting server is told over the IPC channel. With `end` it adopts nothing, since it is only to be ended. */
export type StartOrder = { readonly kind: 'start' } | { readonly kind: 'end' } | ReplaceOrder;

/** An `upgrade` replaces only an older server. The caller is the command that asked, whose access is what counts. */
export interface ReplaceOrder {
  readonly kind: 'upgrade' | 'restart';
  readonly caller: Caller;
}

/** What a starting server tells its parent over the IPC channel. `yielded` means that another one holds the store. */
export type StartReport =
  { readonly outcome: 'listening' | 'yielded' } | { readonly outcome: 'failed'; readonly reason: string };

/** What one server passes to the next. Every later version reads this, so fields may only be added, as optional. */
export interface ServerMemory {
  /** By id. */
  readonly sessions: Readonly<Record<string, SessionMemory>>;
  /** The SSH agents' sockets, latest first. */
  readonly sshLogins: readonly string[];
  readonly envApprovals: readonly string[];
  readonly notices: readonly string[];
}

export interface SessionMemory {
  readonly env?: Environment;
  /** Its process is being ended, and is not to be adopted. */
  readonly isStopping: boolean;
  /** Set if it is on its way to a process, with the environment of whoever woke it. */
  readonly wake?: { readonly env?: Environment };
}
