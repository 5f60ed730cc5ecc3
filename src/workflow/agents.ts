// A run's list of agents: merging changes, looking up and counting.
import type { AgentChange, Counts, WorkflowAgent } from './types.ts';

/** Merges by index. An agent that no change names stays the same object, so its row need not be drawn again. */
export function mergeAgents(
  agents: readonly WorkflowAgent[],
  changes: readonly AgentChange[],
): readonly WorkflowAgent[] {
  if (changes.length === 0) return agents;
  const merged = [...agents];
  for (const change of changes) {
    const position = positionOf(merged, change.index);
    const known = agentAt(merged, change.index);
    if (known) merged[position] = mergeAgent(known, change);
    else merged.splice(position, 0, mergeAgent(newAgent(change.index), change));
  }
  return merged;
}

const newAgent = (index: number): WorkflowAgent => ({ index, label: `agent ${index}`, state: 'queued' });

/**
 * Applies a change. A spread with fields added would give each agent a hidden class of its own, and make every pass
 * over them slow.
 */
function mergeAgent(agent: WorkflowAgent, change: AgentChange): WorkflowAgent {
  const fields = new Map<string, unknown>(Object.entries(agent));
  for (const [field, value] of Object.entries(change)) {
    if (value === null) fields.delete(field);
    else if (value !== undefined) fields.set(field, value);
  }
  return Object.fromEntries(fields) as Record<string, unknown> & WorkflowAgent;
}

/** The fields of a report that differ from what is known, so that stored and sent bytes grow with the changes. */
export function agentChanges(agents: readonly WorkflowAgent[], reported: readonly AgentChange[]): AgentChange[] {
  return reported.flatMap((report) => {
    const known = agentAt(agents, report.index);
    const changed = Object.entries(report).filter(
      ([field, value]) => value !== undefined && value !== (known?.[field as keyof WorkflowAgent] ?? null),
    );
    return changed.length > 0 ? [{ index: report.index, ...Object.fromEntries(changed) }] : [];
  });
}

export function agentAt(agents: readonly WorkflowAgent[], index: number): WorkflowAgent | undefined {
  const agent = agents[positionOf(agents, index)];
  return agent?.index === index ? agent : undefined;
}

/** The first failed agent after this index, going round at the end. */
export function nextFailure(agents: readonly WorkflowAgent[], after: number): WorkflowAgent | undefined {
  const failed = agents.filter(({ state }) => state === 'failed');
  return failed.find(({ index }) => index > after) ?? failed[0];
}

/** Where the agent with this index stands, or would. */
function positionOf(agents: readonly WorkflowAgent[], index: number): number {
  let [low, high] = [0, agents.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((agents[middle]?.index ?? index) < index) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function countAgents(agents: readonly WorkflowAgent[]): Counts {
  const counts = { queued: 0, running: 0, done: 0, failed: 0, stopped: 0 };
  for (const { state } of agents) counts[state]++;
  return counts;
}

/** How many are done or have failed. One that was stopped did not finish. */
export const finishedCount = (counts: Counts): number => counts.done + counts.failed;

export const totalCount = (counts: Counts): number => Object.values(counts).reduce((sum, count) => sum + count);

export const isUnfinished = ({ state }: Pick<WorkflowAgent, 'state'>): boolean =>
  state === 'queued' || state === 'running';
