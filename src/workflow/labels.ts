// The marks and short texts that describe a run and its agents, and its pill.
import { formatClock, formatCount, oneLine, plural, shortModel } from '../text/format.ts';
import { finishedCount, totalCount } from './agents.ts';
import { agentElapsed } from './timeline.ts';
import type { AgentState, Counts, Pill, Run, RunPhase, RunStatus, WorkflowAgent } from './types.ts';

export const AGENT_MARKS: Readonly<Record<AgentState, string>> = {
  queued: '○',
  running: '◐',
  done: '●',
  failed: '✕',
  stopped: '■',
};

export const RUN_MARKS: Readonly<Record<RunStatus, string>> = {
  running: AGENT_MARKS.running,
  paused: '‖',
  completed: AGENT_MARKS.done,
  failed: AGENT_MARKS.failed,
  stopped: AGENT_MARKS.stopped,
};

export const progressText = (counts: Counts): string => `${finishedCount(counts)}/${totalCount(counts)}`;

export const tokensText = (tokens: number): string => `${formatCount(tokens)} tokens`;

/** What is shown of an agent, a text for each column, empty where nothing is known. */
export interface AgentColumns {
  readonly label: string;
  readonly model: string;
  readonly tokens: string;
  readonly tools: string;
  readonly time: string;
  readonly badges: string;
}

export function agentColumns(agent: WorkflowAgent, run: Run, now: number): AgentColumns {
  const time = agentElapsed(agent, run, now);
  return {
    label: oneLine(agent.label),
    model: modelText(agent.model),
    tokens: agent.tokens === undefined ? '' : formatCount(agent.tokens),
    tools: agent.toolCalls === undefined ? '' : plural(agent.toolCalls, 'tool'),
    time: time === undefined ? '' : formatClock(time),
    badges: badgesOf(agent),
  };
}

export const modelText = (model = ''): string => oneLine(shortModel(model));

export function badgesOf({ cached, attempt = 1, isolation }: WorkflowAgent): string {
  return [cached && 'cached', attempt > 1 && `retry ${attempt}`, isolation && oneLine(isolation)]
    .filter(Boolean)
    .join(' ');
}

/** An agent's second line: its error, or what it is doing. */
export function agentDetail({ state, error, lastTool, lastToolSummary = '' }: WorkflowAgent): string | undefined {
  if (state === 'failed') return error && oneLine(error);
  if (state !== 'running') return undefined;
  // It has a line before its first tool call too, or a busy card would keep changing height.
  return lastTool ? oneLine(`${lastTool} ${lastToolSummary}`) : 'Working…';
}

export const pillOf = (id: string, page: number, run: Run): Pill => ({
  id,
  page,
  name: run.name,
  phase: currentPhase(run)?.title ?? null,
  finished: finishedCount(run.counts),
  total: run.agents.length,
  failed: run.counts.failed,
  paused: run.status === 'paused',
});

/** The phase of the newest running agent, or between agents that of the newest one. */
function currentPhase({ agents, phases }: Run): RunPhase | undefined {
  const agent = agents.findLast(({ state }) => state === 'running') ?? agents.at(-1);
  return agent ? phases.find(({ index }) => index === agent.phase) : phases[0];
}
