// The types of workflow runs, their agents, and tasks.

export type AgentState = 'queued' | 'running' | 'done' | 'failed' | 'stopped';
export type Outcome = 'completed' | 'failed' | 'stopped';
export type RunStatus = 'running' | 'paused' | Outcome;

export interface RunPhase {
  readonly index: number;
  readonly title: string;
}

/** One agent of a run. Its times are by the server's clock. */
export interface WorkflowAgent {
  readonly index: number;
  readonly label: string;
  readonly state: AgentState;
  /** The index of its phase. */
  readonly phase?: number;
  /** Claude Code's id, which names its conversation and its permission prompts. */
  readonly agentId?: string;
  readonly model?: string;
  readonly isolation?: string;
  readonly attempt?: number;
  readonly retryReason?: string;
  readonly cached?: boolean;
  readonly queuedAt?: number;
  readonly startedAt?: number;
  readonly durationMs?: number;
  readonly tokens?: number;
  readonly toolCalls?: number;
  readonly lastTool?: string;
  readonly lastToolSummary?: string;
  readonly promptPreview?: string;
  readonly resultPreview?: string;
  readonly error?: string;
}

/** The fields of an agent that changed. Null removes one, unless every agent has it. */
export type AgentChange = Pick<WorkflowAgent, 'index'> & {
  readonly [Field in keyof WorkflowAgent]?: undefined extends WorkflowAgent[Field]
    ? WorkflowAgent[Field] | null
    : WorkflowAgent[Field];
};

export type Counts = Readonly<Record<AgentState, number>>;

/** What is known of a run apart from its agents and its status. */
export interface RunFacts {
  readonly name: string;
  readonly description?: string;
  /** Claude Code's id for this one launch, which stops it. */
  readonly taskId: string;
  /** The id that a resume names, and so shares with the run that it resumes. */
  readonly runId?: string;
  readonly script?: string;
  readonly scriptPath?: string;
  readonly args?: unknown;
  readonly transcriptDir?: string;
  readonly outputFile?: string;
  /** In declared order. */
  readonly phases: readonly RunPhase[];
  readonly tokens: number;
  /** What the script threw. */
  readonly error?: string;
}

export interface Run extends RunFacts {
  readonly status: RunStatus;
  readonly startedAt: number;
  /** Where its clocks stand still: at its end, or for as long as it is paused. */
  readonly haltedAt?: number;
  /** In order of index. */
  readonly agents: readonly WorkflowAgent[];
  readonly counts: Counts;
}

export type RunChange =
  | { readonly kind: 'launched'; readonly facts: RunFacts }
  | {
      readonly kind: 'updated';
      readonly facts?: Partial<RunFacts>;
      readonly status?: RunStatus;
      readonly agents?: readonly AgentChange[];
    }
  /** It carries every agent and replaces what the reader had. */
  | {
      readonly kind: 'ended';
      readonly facts?: Partial<RunFacts>;
      readonly status: Outcome;
      readonly agents: readonly WorkflowAgent[];
    };

export interface TaskFacts {
  readonly kind: 'agent' | 'command';
  readonly taskId: string;
  readonly description: string;
  /** A command's output, or a subagent's conversation. */
  readonly outputFile?: string;
  readonly tokens?: number;
  readonly toolCalls?: number;
  /** Claude Code's last word on it: a subagent's report, or why it failed. */
  readonly summary?: string;
}

/** A subagent, or a command that runs in the background. */
export interface Task extends TaskFacts {
  readonly status: 'running' | Outcome;
  readonly startedAt: number;
  readonly haltedAt?: number;
  /** A subagent's latest tool calls, a line each. */
  readonly recent: readonly string[];
}

export type TaskChange =
  | { readonly kind: 'launched'; readonly facts: TaskFacts }
  | { readonly kind: 'updated'; readonly facts?: Partial<TaskFacts>; readonly status?: Outcome }
  | { readonly kind: 'called'; readonly line: string };

/** A run in flight, as the bottom line shows it. `id` and `page` say where its card is. */
export interface Pill {
  readonly id: string;
  readonly page: number;
  readonly name: string;
  readonly phase: string | null;
  readonly finished: number;
  readonly total: number;
  readonly failed: number;
  readonly paused: boolean;
}

/** One entry of an agent's own conversation. */
export type AgentEntry =
  /** An `error` is a tool's, and a `failure` is the API's in place of a reply. */
  | { readonly kind: 'prompt' | 'text' | 'output' | 'error' | 'failure'; readonly text: string }
  | { readonly kind: 'call'; readonly name: string; readonly text: string };

export interface AgentConversation {
  readonly entries: readonly AgentEntry[];
  /** Where to read on from. */
  readonly next: number;
}

/** A run in a list, with where its card is. */
export interface RunListing extends Pick<Run, 'name' | 'status' | 'startedAt' | 'haltedAt' | 'counts'> {
  readonly session: string;
  readonly page: number;
  readonly id: string;
}

/** Something read from Claude Code's files, or why it could not be. */
export type ReadResult<Value> = { readonly value: Value } | { readonly problem: string };

/** What a finished run returned, and its `log()` lines. */
export interface RunReport {
  readonly result: string | null;
  readonly logs: readonly string[];
}
