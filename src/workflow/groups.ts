import type { Agent, Run } from './types.ts';

export interface Group {
  /** Missing for a run that has no phases, whose agents need no heading. */
  readonly title?: string;
  readonly agents: readonly Agent[];
}

const NO_PHASE = 'Other';

/** Every declared phase in order, reached or not, and then the agents that have none. */
export function groupsOf({ phases, agents }: Run): readonly Group[] {
  const members = new Map<number | undefined, Agent[]>(phases.map(({ index }) => [index, []]));
  const others: Agent[] = [];
  for (const agent of agents) (members.get(agent.phase) ?? others).push(agent);
  const groups = phases.map(({ index, title }) => ({ title, agents: members.get(index) ?? [] }));
  if (others.length === 0) return groups;
  return [...groups, { title: phases.length > 0 ? NO_PHASE : undefined, agents: others }];
}
