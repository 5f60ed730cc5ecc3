// A session's state, as `fold` makes it from events, and the folder and branch that it works in.

import { type GateState, NO_GATE } from '../gate/machine.ts';
import type { Question } from '../question/question.ts';
import type { ProcessId } from '../system/processes.ts';
import type { StoredRound } from '../thread/round.ts';
import type { Briefing, ThreadLink } from '../thread/types.ts';
import type { CutOff } from './cut-off.ts';
import type { Item } from './items.ts';
import type { Message } from './message.ts';

export const PERMISSION_MODES = ['default', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** What a session is, as opposed to what it is doing. A null leaves the choice to Claude Code. */
export interface SessionInfo {
  readonly id: string;
  readonly name: string;
  /** False until the user or the first message names it. */
  readonly named: boolean;
  readonly createdAt: number;
  readonly cwd: string;
  /** The folder group: a repository's main checkout, or the folder itself. */
  readonly group: string;
  /** Set when Mullion made the folder as a git worktree, from the commit `base`. */
  readonly worktree: { readonly root: string; readonly branch: string; readonly base: string } | null;
  /** Where Claude works now, which `EnterWorktree` and `git checkout` change. Missing until it has been looked up. */
  readonly location?: { readonly cwd: string; readonly branch: string | null; readonly firstBranch: string | null };
  /** The folder that Claude's shell was left in, when that is not the session's. */
  readonly shellFolder?: string | null;
  /** The umask of the command that made it. */
  readonly umask?: number;
  readonly model: string | null;
  readonly effort: Effort | null;
  /** What `/fast` last chose, which outranks the `fastMode` setting. */
  readonly fastMode?: boolean;
  readonly permissionMode: PermissionMode | null;
  /** The session was started with permissions bypassed, so it may return to that mode. */
  readonly mayBypass: boolean;
  /** Flags passed on to Claude Code at every start. */
  readonly args: readonly string[];
  /** Claude Code's id for the conversation to resume. */
  readonly conversation: string | null;
  /** The session's profile: the folder with Claude Code's login, settings and conversations. It never changes. */
  readonly claudeFolder?: string;
  /** `CLAUDE_CONFIG_DIR` was not set. Setting it, even to the same folder, would select another login. */
  readonly hasDefaultProfile?: boolean;
  /** By name, a keyed hash of each variable of its environment that names a credential or an endpoint. */
  readonly envHashes?: Readonly<Record<string, string>>;
  /** After how many days Claude Code deletes a conversation that has not changed, where the settings say. */
  readonly retentionDays?: number;
  /** The transcript has only the end of an imported conversation so far. */
  readonly isImporting?: boolean;
  readonly thread: ThreadLink | null;
  /** What Claude was last told about its sub-threads. */
  readonly briefing?: Briefing | null;
  readonly closed: boolean;
}

export interface Meters {
  readonly model?: string;
  readonly mode?: PermissionMode;
  /** What pays for the session, in words for the user. It never holds a secret. */
  readonly credential?: string;
  readonly isFast?: boolean;
  readonly contextTokens?: number;
  readonly contextWindow?: number;
  /** Dollars, over the whole session. */
  readonly cost: number;
  /** Claude Code's own total for the conversation, which starts again at times. In a copy it is unknown at first. */
  readonly reportedCost?: number;
}

export interface ChecklistEntry {
  readonly id: string;
  readonly subject: string;
  readonly status: 'pending' | 'in_progress' | 'completed';
}

/** Things that outlive a turn and would die with the process. */
export interface Pending {
  readonly background: number;
  readonly schedules: number;
  /** The MCP servers that this process has called, which may hold state for it. */
  readonly mcpServers?: readonly string[];
}

/** The lines added and removed since the commit that a worktree began from. */
export interface ChangeSize {
  readonly added: number;
  readonly removed: number;
}

/** A span of the user's status line, after the SGR parameters that change its style. */
export interface StatusSpan {
  readonly sgr: string;
  readonly text: string;
}

export interface Turn {
  readonly startedAt: number;
  /** The messages that started or joined it. None means that Claude Code started it by itself. */
  readonly messages: readonly string[];
}

export interface Stream {
  readonly kind: 'text' | 'thinking';
  readonly text: string;
  /** The end of `text`. Reading `text` itself after a delta copies all of it. */
  readonly recent?: string;
}

/** What the next server needs to adopt a `!` command. */
export interface ShellProcess {
  /** The leader of its process group. */
  readonly leader: ProcessId;
  /** The id of the message that will carry its output. */
  readonly messageId: string;
}

export interface SessionState {
  /** The number of the last event folded in, and the cursor to resume from. */
  readonly seq: number;
  readonly info: SessionInfo;
  readonly process?: ProcessId;
  /** The id of the process's last message that changed this state. A server that adopts it goes on from there. */
  readonly cursor?: string;
  /** Claude Code reports that it is not idle. */
  readonly busy: boolean;
  /** The process has stopped answering. */
  readonly isSilent?: boolean;
  /** The `!` command that is running. */
  readonly shellCommand?: string;
  /** Missing until that command has been spawned. */
  readonly shellProcess?: ShellProcess;
  readonly change?: ChangeSize;
  readonly statusLine?: readonly (readonly StatusSpan[])[];
  readonly turn?: Turn;
  /** When the last turn ended. */
  readonly finishedAt?: number;
  readonly failure?: string;
  /** The work that the end of a server cut off, for as long as it can be continued. */
  readonly cutOff?: CutOff;
  /** What a turn is held up by, such as compaction or a retry. */
  readonly activity?: string;
  /** Messages on disk that Claude Code has not started on. */
  readonly queue: readonly Message[];
  /** The ids of those of them that the process has. */
  readonly delivered?: readonly string[];
  /** The ids of the latest messages, which make a retried send harmless. */
  readonly recentMessages: readonly string[];
  /** Claude Code's id for the newest entry of its conversation. */
  readonly lastEntry: string | null;
  readonly questions: readonly Question[];
  readonly gate: GateState;
  /** A thread whose report is still to come. */
  readonly awaitingReport: boolean;
  /** A thread's latest round, for the next server to go on with. */
  readonly round?: StoredRound;
  readonly pending: Pending;
  readonly meters: Meters;
  readonly checklist: readonly ChecklistEntry[];
  readonly plan?: string;
  /** When a plan limit that stopped the session lifts. */
  readonly limitResetsAt?: number;
  /** The workflow cards that the user has collapsed. */
  readonly collapsed: readonly string[];
  /** The pages that hold a workflow card. */
  readonly runPages: readonly number[];
  /** For each `runId`, the task id of its latest launch. Any other launch of that run has been resumed. */
  readonly latestLaunches?: Readonly<Record<string, string>>;
  readonly page: number;
  /** The current page's items, after those from earlier pages that were still open when it began. */
  readonly items: readonly Item[];
  /** The block that is arriving token by token. It is never stored. */
  readonly stream?: Stream;
}

export const NOTHING_PENDING: Pending = { background: 0, schedules: 0 };

export const initialState = (info: SessionInfo): SessionState => ({
  seq: 0,
  info,
  busy: false,
  queue: [],
  recentMessages: [],
  lastEntry: null,
  questions: [],
  gate: NO_GATE,
  awaitingReport: false,
  pending: NOTHING_PENDING,
  meters: { cost: 0, reportedCost: 0 },
  checklist: [],
  collapsed: [],
  runPages: [],
  page: 0,
  items: [],
});

const MODE_CYCLE: readonly PermissionMode[] = ['default', 'acceptEdits', 'plan', 'bypassPermissions', 'auto'];

/** The modes that Shift+Tab goes on to, nearest first. Bypassing is among them only for a session that was started so. */
export function modesAfter(mode: PermissionMode, mayBypass: boolean): PermissionMode[] {
  const next = MODE_CYCLE.indexOf(mode) + 1;
  return [...MODE_CYCLE.slice(next), ...MODE_CYCLE.slice(0, next)].filter(
    (each) => each !== 'bypassPermissions' || mayBypass,
  );
}

/**
 * Where a session works now: its folder, or the worktree that Claude has entered. `info.cwd` stays the folder that it
 * was made in, where each of its processes starts.
 */
export const workingFolder = ({ location, cwd }: SessionInfo): string => location?.cwd ?? cwd;

/** Where Claude's last `cd` left its shell. As in Claude Code's UI, `!` runs there and `@` paths start there. */
export const shellFolder = (info: SessionInfo): string => info.shellFolder ?? workingFolder(info);

/** Whether a session shows its branch and its change: it is in a worktree, or has left the branch that it began on. */
export const showsBranch = (info: SessionInfo): boolean =>
  info.worktree !== null || workingFolder(info) !== info.cwd || info.location?.branch !== info.location?.firstBranch;

/** The branch to show. Null when it shows none, and on a detached HEAD. */
export function shownBranch(info: SessionInfo): string | null {
  if (!showsBranch(info)) return null;
  return info.location ? info.location.branch : (info.worktree?.branch ?? null);
}
