// The interface between the server and Claude Code. `claude/` has its one implementation, and the tests have a fake.

import type { Ask } from '../question/question.ts';
import type { Environment } from '../system/paths.ts';
import type { ProcessId } from '../system/processes.ts';
import type { Conversations } from './conversations.ts';
import type { Delta, SessionEvent } from './events.ts';
import type { Image, Message } from './message.ts';
import type { HandoffTarget } from './slash-commands.ts';
import type { Effort, PermissionMode, SessionState, StatusSpan } from './state.ts';

/** The program that does a session's work. `env` selects the binary and the profile. */
export interface Agent {
  /** Loads now what it would load on first use. */
  load(): Promise<unknown>;
  readonly conversations: Conversations;
  /** Variables for a process whose conversation a workflow engine has marked. */
  readonly quietEnvironment: Environment;

  /** Asks the host whatever must be answered first, and throws if the process must not start. */
  start(host: AgentHost, env: Environment): Promise<AgentProcess>;
  /** Whether a process that an earlier server started is provably ours, and can be taken over. */
  canAdopt(folder: string, process: ProcessId): boolean;
  /** Takes over the process that the host's state names. */
  adopt(host: AgentHost): Promise<AgentProcess>;
  /** The command that opens a session in the agent's own UI, on the caller's terminal. */
  handoffCommand(state: SessionState, target: AgentHandoff, env: Environment, callerEnv: Environment): Command;

  /** Throws a refusal that says how to install it. */
  findBinary(env: Environment): string;
  /** What it prints for `--version`. */
  version(env: Environment): Promise<string>;
  /** The credential that a session would use, if this process started it. */
  readLogin(env: Environment): Promise<Login>;
  /** The folders that the user has trusted in the agent's own UI. */
  trustedFolders(env: Environment): readonly string[];

  /** Splits the user's flags into the fields that a session keeps itself, and the rest. */
  parseFlags(flags: readonly string[]): { fields: Record<string, string>; args: string[] };
  /** The flag that lets it work in one more folder. */
  folderFlag(folder: string): string;
}

/** A session's running agent. All that it says reaches its host as events. */
export interface AgentProcess {
  /** Settles once it has gone and all that it said is recorded, with the reason unless `end` was called. */
  readonly ended: Promise<string | undefined>;
  /** Settles once its model and mode are known, and what an adopted one said and asked meanwhile has been handled. */
  readonly ready: Promise<void>;
  /** Whether it got as far as answering its first request. */
  readonly hasAnswered: boolean;
  /** When it last said anything. */
  readonly heardAt: number;
  /** Whether `quiet` has been called. Only a new process undoes that. */
  readonly isQuiet: boolean;

  send(message: Message, images: readonly Image[]): void;
  /** Returns whether the message had not started, and now never will. */
  takeBack(messageId: string): Promise<boolean>;
  /** Stops the turn, and spares workflows. */
  interrupt(): Promise<void>;
  /** Ends it, along with the command that it is running. */
  end(): Promise<void>;
  /** Settles once it has answered a request that changes nothing. */
  ping(): Promise<void>;
  /** Whether ending it while idle would lose or set off anything, or it can't say. */
  mustStayAwake(): Promise<boolean>;

  stopTask(taskId: string): Promise<void>;
  /** Returns whether the call was a running command or subagent, which now goes on in the background. */
  moveToBackground(callId: string): Promise<boolean>;
  /** Claude answers from the conversation, with no tools, and neither question nor answer joins it. */
  askSideQuestion(question: string, history: readonly Exchange[]): Promise<string>;
  /** Only a dry run lists the files. */
  rewindFiles(messageId: string, options: { dryRun: boolean }): Promise<FileRewind>;

  setModel(model: string | null): Promise<void>;
  setEffort(effort: Effort | null): Promise<void>;
  /** Goes on to the next permission mode that is allowed, and returns it. */
  cycleMode(): Promise<PermissionMode | undefined>;
  /** Follows a change of the session's role: a sub-thread refuses messages from other sessions. */
  guardInbox(): Promise<void>;
  /** Stops narration and summaries of thinking, as a workflow engine wants. */
  quiet(): Promise<void>;

  commands(): Promise<SlashCommand[]>;
  models(): Promise<ModelChoice[]>;
  mcpServers(): Promise<McpServer[]>;
  reconnectMcpServer(name: string): Promise<void>;
  toggleMcpServer(name: string, enabled: boolean): Promise<void>;
  /** Runs the user's own status line command. Nothing if the settings can't be read. */
  statusLine(env: Environment): Promise<StatusSpan[][] | undefined>;
}

/** What a process needs from its session. */
export interface AgentHost {
  readonly state: SessionState;
  /** A private folder for the process's own files, which is removed after its end. */
  readonly folder: string;
  readonly traceFile: string;
  readonly ask: Ask;
  record(event: SessionEvent | Delta): void;
  /** Stores all that `run` records, or after a crash none of it, with the cursor. Returns whether the disk has it. */
  recordTogether(cursor: string | undefined, run: () => void): boolean;
  /** Looks up the branch, after a move to another folder if one is given. */
  updateLocation(movedTo?: string): Promise<void>;
  /** Null puts the shell back in the session's folder. */
  setShellFolder(folder: string | null): void;
  /** What Claude should read in place of a successful command's output, if not the output itself. */
  bashOutput(output: BashOutput): Promise<string | undefined>;
  /** What Claude should be told along with this prompt. */
  promptNote(prompt: string): string | undefined;
  /** Whether Mullion delivers a `SendMessage` to this address itself. */
  claimsSend(to: string): boolean;
  send(send: Send, signal: AbortSignal): Promise<SendVerdict>;
}

export interface BashOutput {
  readonly stdout: string;
  readonly fromSubagent: boolean;
}

/** A `SendMessage` call. */
export interface Send {
  /** The same if the call is asked about again after a crash. */
  readonly callId: string;
  readonly to: string;
  readonly message: string;
}

export type SendVerdict =
  /** Mullion has delivered it, and Claude reads the note as the call's result. */
  { readonly outcome: 'delivered'; readonly note: string } | { readonly outcome: 'refused'; readonly reason: string };

export type AgentHandoff = Exclude<HandoffTarget, 'shell'>;

export interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly env: Environment;
}

export type KeyStatus = 'approved' | 'declined' | 'unanswered';

export interface Login {
  /** Missing where Claude Code finds none. */
  readonly credential?: string;
  readonly key?: KeyStatus;
  /** It was looked for on a Mac, where the login is in the Keychain. */
  readonly isMac: boolean;
}

export interface SlashCommand {
  readonly name: string;
  readonly description: string;
  readonly argumentHint: string;
}

export interface ModelChoice {
  readonly value: string;
  readonly name: string;
  readonly description: string;
}

export interface McpServer {
  readonly name: string;
  readonly status: string;
  readonly error?: string;
  readonly tools: number;
  /** It runs on this machine, and may hold state for this process. */
  readonly isLocal: boolean;
}

export interface FileRewind {
  readonly possible: boolean;
  readonly error?: string;
  readonly files: readonly string[];
  readonly insertions: number;
  readonly deletions: number;
  /** How many files it left as they are: links, and those with no backup. */
  readonly skipped?: number;
}

/** A question beside the conversation, and what Claude said to it. */
export interface Exchange {
  readonly question: string;
  readonly response: string;
}
