// A run's outline: which phases and agents get a line in its card and its views.
import { countAgents } from './agents.ts';
import { agentDetail } from './labels.ts';
import { agentElapsed } from './timeline.ts';
import type { AgentState, Counts, Run, WorkflowAgent } from './types.ts';

/** One line of a run's tree. */
export type Line =
  /** `folded` counts its agents that have no line of their own, and `cached` those of them that a resume reused. */
  | { readonly kind: 'phase'; readonly group: Group; readonly folded: Counts; readonly cached: number }
  | { readonly kind: 'agent'; readonly agent: WorkflowAgent }
  | { readonly kind: 'note'; readonly agent: WorkflowAgent; readonly text: string }
  | { readonly kind: 'more'; readonly phases: number };

/** A card shows every agent of a run up to this size. */
const MAX_UNFOLDED_AGENTS = 12;
const MAX_RUNNING = 8;
const MAX_FAILED = 3;
/** How many running agents may show what they are doing. More would push the header off a small screen. */
const MAX_WITH_DETAIL = 4;
const MAX_PHASES = 8;

/** A card's lines, bounded whatever the size of the run: running and failed agents show, and the rest are counted. */
export function cardOutline(run: Run): readonly Line[] {
  if (run.agents.length <= MAX_UNFOLDED_AGENTS) return briefOutline(run, new Set(run.agents), () => true);
  const failed = run.agents.filter(({ state }) => state === 'failed').slice(0, MAX_FAILED);
  const shown = new Set([...failed, ...run.agents.filter(isRunningOrCutOff).slice(0, MAX_RUNNING)]);
  return briefOutline(run, shown, ({ state }) => state === 'failed' || run.counts.running <= MAX_WITH_DETAIL);
}

/** The phases, with as many of the slowest agents as make up `height` lines. */
export function slowestOutline(run: Run, now: number, height: number): readonly Line[] {
  const time = (agent: WorkflowAgent): number => agentElapsed(agent, run, now) ?? 0;
  const room = Math.max(0, height - Math.min(run.phases.length, MAX_PHASES) - 1);
  const slowest = run.agents.toSorted((a, b) => time(b) - time(a)).slice(0, room);
  return briefOutline(run, new Set(slowest), () => false).slice(0, height);
}

/** Every phase, and every agent that is in the given state, or in any. */
export function fullOutline(run: Run, only: AgentState | undefined, withNotes: boolean): readonly Line[] {
  const isShown = ({ state }: WorkflowAgent): boolean => only === undefined || state === only;
  return groupsOf(run).flatMap((group) => groupLines(group, isShown, () => withNotes));
}

type AgentFilter = (agent: WorkflowAgent) => boolean;

const isRunningOrCutOff: AgentFilter = ({ state, startedAt }) =>
  state === 'running' || (state === 'stopped' && startedAt !== undefined);

function briefOutline(run: Run, shown: ReadonlySet<WorkflowAgent>, isNoted: AgentFilter): readonly Line[] {
  const groups = groupsOf(run);
  const isShown: AgentFilter = (agent) => shown.has(agent);
  const reached = groups.findLastIndex(({ agents }) => agents.length > 0);
  const from = Math.max(0, Math.min(reached + 2, groups.length) - MAX_PHASES);
  const kept = groups.filter((group, at) => (at >= from && at < from + MAX_PHASES) || group.agents.some(isShown));
  const lines = kept.flatMap((group) => groupLines(group, isShown, isNoted));
  return kept.length < groups.length ? [...lines, { kind: 'more', phases: groups.length - kept.length }] : lines;
}

function groupLines(group: Group, isShown: AgentFilter, isNoted: AgentFilter): Line[] {
  const hidden = group.agents.filter((agent) => !isShown(agent));
  const folded = countAgents(hidden);
  const cached = hidden.filter((agent) => agent.cached).length;
  const needsHeading = group.title !== undefined || hidden.length > 0;
  const lines: Line[] = needsHeading ? [{ kind: 'phase', group, folded, cached }] : [];
  for (const agent of group.agents.filter(isShown)) {
    lines.push({ kind: 'agent', agent });
    const text = isNoted(agent) && agentDetail(agent);
    if (text) lines.push({ kind: 'note', agent, text });
  }
  return lines;
}

export interface Group {
  /** Missing for a run that has no phases, whose agents need no heading. */
  readonly title?: string;
  readonly agents: readonly WorkflowAgent[];
}

const NO_PHASE = 'Other';

/** Every declared phase in order, reached or not, and then the agents that have none. */
export function groupsOf({ phases, agents }: Run): readonly Group[] {
  const members = new Map<number | undefined, WorkflowAgent[]>(phases.map(({ index }) => [index, []]));
  const others: WorkflowAgent[] = [];
  for (const agent of agents) (members.get(agent.phase) ?? others).push(agent);
  const groups = phases.map(({ index, title }) => ({ title, agents: members.get(index) ?? [] }));
  if (others.length === 0) return groups;
  return [...groups, { title: phases.length > 0 ? NO_PHASE : undefined, agents: others }];
}
