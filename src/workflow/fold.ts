import { countAgents, isUnfinished, mergeAgents } from './agents.ts';
import type { Outcome, Run, RunChange, RunStatus, Task, TaskChange, WorkflowAgent } from './types.ts';

const RECENT_CALLS = 3;

export function foldRun(run: Run | undefined, change: RunChange, at: number): Run | undefined {
  if (change.kind === 'launched')
    return { ...change.facts, status: 'running', startedAt: at, agents: [], counts: countAgents([]) };
  if (!run) return undefined;
  const agents = change.kind === 'ended' ? change.agents : mergeAgents(run.agents, change.agents ?? []);
  return settle(withStatus({ ...run, ...change.facts, agents }, change.status ?? run.status, at));
}

export function foldTask(task: Task | undefined, change: TaskChange, at: number): Task | undefined {
  if (change.kind === 'launched') return { ...change.facts, status: 'running', startedAt: at, recent: [] };
  if (!task) return undefined;
  if (change.kind === 'called') return { ...task, recent: [...task.recent, change.line].slice(-RECENT_CALLS) };
  const updated = { ...task, ...change.facts };
  return change.status && !hasEnded(task.status) ? { ...updated, status: change.status, haltedAt: at } : updated;
}

/** For a run whose process has gone, and so will never say how it ended. */
export const cutOffRun = (run: Run, at: number): Run =>
  hasEnded(run.status) ? run : settle(withStatus(run, 'stopped', at));

export const cutOffTask = (task: Task, at: number): Task =>
  hasEnded(task.status) ? task : { ...task, status: 'stopped', haltedAt: at };

export const hasEnded = (status: RunStatus): status is Outcome => status !== 'running' && status !== 'paused';

/** The first word on how a run ended is the last. */
function withStatus(run: Run, status: RunStatus, at: number): Run {
  if (hasEnded(run.status) || status === run.status) return run;
  const { haltedAt, ...moving } = run;
  return status === 'running' ? { ...moving, status } : { ...moving, status, haltedAt: haltedAt ?? at };
}

function settle(run: Run): Run {
  const stop = (agent: WorkflowAgent): WorkflowAgent =>
    wasCutOff(agent, run) ? { ...agent, state: 'stopped' } : agent;
  const agents = hasEnded(run.status) ? run.agents.map(stop) : run.agents;
  return { ...run, agents, counts: countAgents(agents) };
}

/** Where Claude Code doesn't say that an error came from stopping the run, the missing duration does. */
function wasCutOff(agent: WorkflowAgent, run: Run): boolean {
  const failedMidway = agent.state === 'failed' && agent.startedAt !== undefined && agent.durationMs === undefined;
  return isUnfinished(agent) || (run.status === 'stopped' && failedMidway);
}
