import { countAgents } from './agents.ts';
import { noteOf } from './labels.ts';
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
const SMALL_RUN = 12;
const MOST_RUNNING = 8;
const MOST_FAILED = 3;
/** With more running than this, what each is doing would push the header off a small screen. */
const MOST_NOTED = 4;
const MOST_PHASES = 8;

/** A bounded number of lines whatever the size of the run: running and failed agents show, and the rest are counted. */
export function cardOutline(run: Run): readonly Line[] {
  if (run.agents.length <= SMALL_RUN) return briefOutline(run, new Set(run.agents), () => true);
  const failed = run.agents.filter(({ state }) => state === 'failed').slice(0, MOST_FAILED);
  const shown = new Set([...failed, ...run.agents.filter(isOrWasAtWork).slice(0, MOST_RUNNING)]);
  return briefOutline(run, shown, ({ state }) => state === 'failed' || run.counts.running <= MOST_NOTED);
}

/** The phases, with as many of the slowest agents as make up `height` lines. */
export function slowestOutline(run: Run, now: number, height: number): readonly Line[] {
  const time = (agent: WorkflowAgent): number => agentElapsed(agent, run, now) ?? 0;
  const room = Math.max(0, height - Math.min(run.phases.length, MOST_PHASES) - 1);
  const slowest = run.agents.toSorted((a, b) => time(b) - time(a)).slice(0, room);
  return briefOutline(run, new Set(slowest), () => false).slice(0, height);
}

/** Every phase, and every agent that is in the given state, or in any. */
export function fullOutline(run: Run, only: AgentState | undefined, withNotes: boolean): readonly Line[] {
  const isShown = ({ state }: WorkflowAgent): boolean => only === undefined || state === only;
  return groupsOf(run).flatMap((group) => groupLines(group, isShown, () => withNotes));
}

type Test = (agent: WorkflowAgent) => boolean;

const isOrWasAtWork: Test = ({ state, startedAt }) =>
  state === 'running' || (state === 'stopped' && startedAt !== undefined);

function briefOutline(run: Run, shown: ReadonlySet<WorkflowAgent>, isNoted: Test): readonly Line[] {
  const groups = groupsOf(run);
  const isShown: Test = (agent) => shown.has(agent);
  const reached = groups.findLastIndex(({ agents }) => agents.length > 0);
  const from = Math.max(0, Math.min(reached + 2, groups.length) - MOST_PHASES);
  const kept = groups.filter((group, at) => (at >= from && at < from + MOST_PHASES) || group.agents.some(isShown));
  const lines = kept.flatMap((group) => groupLines(group, isShown, isNoted));
  return kept.length < groups.length ? [...lines, { kind: 'more', phases: groups.length - kept.length }] : lines;
}

function groupLines(group: Group, isShown: Test, isNoted: Test): Line[] {
  const hidden = group.agents.filter((agent) => !isShown(agent));
  const folded = countAgents(hidden);
  const cached = hidden.filter((agent) => agent.cached).length;
  const needsHeading = group.title !== undefined || hidden.length > 0;
  const lines: Line[] = needsHeading ? [{ kind: 'phase', group, folded, cached }] : [];
  for (const agent of group.agents.filter(isShown)) {
    lines.push({ kind: 'agent', agent });
    const text = isNoted(agent) && noteOf(agent);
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
