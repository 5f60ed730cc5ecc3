// Reads a run's tree, which is the phases and agents in a message's `workflow_progress`.
import * as z from 'zod';
import { agentAt, isUnfinished } from '../../../workflow/agents.ts';
import type { AgentChange, AgentState, Run, RunPhase, WorkflowAgent } from '../../../workflow/types.ts';
import { maybe } from '../stream/messages.ts';
import { parseEach, type TaskMessage } from './messages.ts';

// Null stays null, which removes the field. A wrong type becomes undefined, which leaves it alone.
const text = maybe(z.string().nullable());
const count = maybe(z.number().nullable());
const flag = maybe(z.boolean().nullable());

const phaseRow = z.object({ type: z.literal('workflow_phase'), index: z.number(), title: z.string() });
const toolCallsRow = z.object({ index: z.number(), toolCalls: z.number() });
const agentRow = z.object({
  type: z.literal('workflow_agent'),
  index: z.number(),
  label: text,
  state: text,
  phaseIndex: count,
  phaseTitle: text,
  agentId: text,
  model: text,
  fallbackModel: text,
  isolation: text,
  remoteSessionId: text,
  attempt: count,
  lastAttemptReason: text,
  cached: flag,
  skipped: flag,
  queuedAt: count,
  startedAt: count,
  durationMs: count,
  tokens: count,
  toolCalls: count,
  lastToolName: text,
  lastToolSummary: text,
  promptPreview: text,
  resultPreview: text,
  error: text,
  endedWithRun: text,
});
type AgentRow = z.infer<typeof agentRow>;

export interface Tree {
  readonly phases: readonly RunPhase[];
  readonly agents: readonly AgentChange[];
}

/** What a message says of a run's phases and agents. What it leaves out stands, since a tree may be a reduced one. */
export function readTree(message: TaskMessage, run: Run): Tree {
  const rows = parseEach(agentRow, message.workflow_progress);
  const declared = parseEach(
    phaseRow,
    message.workflow_progress?.filter((row) => (row as { type?: unknown } | null)?.type === 'workflow_phase'),
  );
  const phases = mergePhases([...rows.flatMap(namedPhase), ...run.phases, ...declared]);
  const counts = toolCallCounts(message, run);
  return { phases, agents: [...counts, ...rows.map((row) => changeOf(row, agentAt(run.agents, row.index), phases))] };
}

/** The tool calls counted between trees. An older Claude Code gives only the run's total, and the caller's label. */
function toolCallCounts(message: TaskMessage, { agents }: Run): readonly AgentChange[] {
  const { workflow_agent_tool_calls: counted, workflow_progress: tree, last_tool_name: label, usage } = message;
  if (counted || tree) return parseEach(toolCallsRow, counted).filter(({ index }) => agentAt(agents, index));
  const added = (usage?.tool_uses ?? 0) - agents.reduce((sum, { toolCalls = 0 }) => sum + toolCalls, 0);
  const [caller, duplicate] = agents.filter((agent) => agent.state === 'running' && agent.label === label);
  return caller && !duplicate && added > 0 ? [{ index: caller.index, toolCalls: (caller.toolCalls ?? 0) + added }] : [];
}

const namedPhase = ({ phaseIndex, phaseTitle }: AgentRow): RunPhase[] =>
  typeof phaseIndex === 'number' && phaseTitle ? [{ index: phaseIndex, title: phaseTitle }] : [];

function mergePhases(phases: readonly RunPhase[]): RunPhase[] {
  const titles = new Map(phases.map(({ index, title }) => [index, title]));
  return [...titles].map(([index, title]) => ({ index, title })).sort((a, b) => a.index - b.index);
}

function changeOf(row: AgentRow, known: WorkflowAgent | undefined, phases: readonly RunPhase[]): AgentChange {
  const state = stateOf(row, known);
  // An agent that is tried again sheds the end of its last attempt.
  const isActive = state !== undefined && isUnfinished({ state });
  return {
    index: row.index,
    label: row.label || undefined,
    state,
    phase:
      phases.find(({ title }) => row.phaseIndex === undefined && title === row.phaseTitle)?.index ?? row.phaseIndex,
    agentId: row.agentId,
    model: row.fallbackModel ?? row.model,
    isolation: row.remoteSessionId ? 'remote' : row.isolation,
    attempt: row.attempt,
    retryReason: row.lastAttemptReason,
    cached: row.cached,
    queuedAt: row.queuedAt,
    // The first start is kept, so that a retry doesn't set the clock back.
    startedAt: known?.startedAt ?? row.startedAt,
    durationMs: isActive ? null : row.durationMs,
    tokens: row.tokens,
    toolCalls: row.toolCalls,
    lastTool: row.lastToolName,
    lastToolSummary: row.lastToolSummary,
    promptPreview: row.promptPreview,
    resultPreview: row.resultPreview,
    error: isActive ? null : row.error,
  };
}

function stateOf(row: AgentRow, known: WorkflowAgent | undefined): AgentState | undefined {
  switch (row.state) {
    case 'start':
      return (row.startedAt ?? known?.startedAt) === undefined ? 'queued' : 'running';
    case 'progress':
      return 'running';
    case 'done':
      return 'done';
    case 'error':
      // A reduced tree may leave out why an agent ended.
      return typeof row.endedWithRun === 'string' || row.skipped || (known?.state === 'stopped' && !row.durationMs)
        ? 'stopped'
        : 'failed';
    default:
      return undefined;
  }
}
