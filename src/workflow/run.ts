// The reducers of a workflow run and of a task, and the rules for resuming a run.
import { countAgents, isUnfinished, mergeAgents } from './agents.ts';
import type { Outcome, Run, RunChange, RunStatus, Task, TaskChange, WorkflowAgent } from './types.ts';

const RECENT_CALLS = 3;

export function foldRun(run: Run | undefined, change: RunChange, at: number): Run | undefined {
  if (change.kind === 'launched')
    return { ...change.facts, status: 'running', startedAt: at, agents: [], counts: countAgents([]) };
  if (!run) return undefined;
  const agents = change.kind === 'ended' ? change.agents : mergeAgents(run.agents, change.agents ?? []);
  return recountAgents(withStatus({ ...run, ...change.facts, agents }, change.status ?? run.status, at));
}

export function foldTask(task: Task | undefined, change: TaskChange, at: number): Task | undefined {
  if (change.kind === 'launched') return { ...change.facts, status: 'running', startedAt: at, recent: [] };
  if (!task) return undefined;
  if (change.kind === 'called') return { ...task, recent: [...task.recent, change.line].slice(-RECENT_CALLS) };
  const updated = { ...task, ...change.facts };
  return change.status && !hasEnded(task.status) ? { ...updated, status: change.status, haltedAt: at } : updated;
}

/** Stops a run whose process has gone, and so will never say how it ended. */
export const cutOffRun = (run: Run, at: number): Run =>
  hasEnded(run.status) ? run : recountAgents(withStatus(run, 'stopped', at));

export const cutOffTask = (task: Task, at: number): Task =>
  hasEnded(task.status) ? task : { ...task, status: 'stopped', haltedAt: at };

export const hasEnded = (status: RunStatus): status is Outcome => status !== 'running' && status !== 'paused';

/** Changes the status, unless the run has already ended. */
function withStatus(run: Run, status: RunStatus, at: number): Run {
  if (hasEnded(run.status) || status === run.status) return run;
  const { haltedAt, ...moving } = run;
  return status === 'running' ? { ...moving, status } : { ...moving, status, haltedAt: haltedAt ?? at };
}

/** Counts the agents, after marking as stopped those that the end of the run cut off. */
function recountAgents(run: Run): Run {
  const stop = (agent: WorkflowAgent): WorkflowAgent =>
    wasCutOff(agent, run) ? { ...agent, state: 'stopped' } : agent;
  const agents = hasEnded(run.status) ? run.agents.map(stop) : run.agents;
  return { ...run, agents, counts: countAgents(agents) };
}

/**
 * Whether the run's end stopped an agent. Where Claude Code doesn't say that an error came from stopping the run, the
 * missing duration does.
 */
function wasCutOff(agent: WorkflowAgent, run: Run): boolean {
  const failedMidway = agent.state === 'failed' && agent.startedAt !== undefined && agent.durationMs === undefined;
  return isUnfinished(agent) || (run.status === 'stopped' && failedMidway);
}

/** Whether a run can be launched again: it halted with work left undone, and Claude Code said what to name. */
export function canResume({ status, counts, runId, scriptPath }: Run): boolean {
  const leftWork = status !== 'completed' || counts.failed > 0;
  return status !== 'running' && leftWork && runId !== undefined && scriptPath !== undefined;
}

/** Whether a later launch has taken the run over. `latestLaunches` has the task id of each `runId`'s latest launch. */
export function wasResumed({ runId, taskId }: Run, latestLaunches: Readonly<Record<string, string>> = {}): boolean {
  return runId !== undefined && (latestLaunches[runId] ?? taskId) !== taskId;
}

/** The message that asks Claude to resume a run, since only Claude can launch one. */
export function resumeRequest({ scriptPath, runId, args }: Run): string {
  const input = JSON.stringify({ scriptPath, resumeFromRunId: runId, args });
  return `Resume the workflow. Call the Workflow tool once, with exactly this input:\n${input}`;
}
