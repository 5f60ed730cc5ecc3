// The list of a run's agents: its cursor, filter and scrolling.
import { nextFailure } from '../../workflow/agents.ts';
import { fullOutline, type Line } from '../../workflow/outline.ts';
import type { AgentState, Run, WorkflowAgent } from '../../workflow/types.ts';
import { memo } from '../frame/cache.ts';
import { clamp, cycle, Scroll } from './page.ts';

const FILTERS = [undefined, 'running', 'failed', 'queued', 'done', 'stopped'] as const;
/** Lines kept in view on each side of the cursor: a phase's heading above, an agent's second line below. */
const MARGIN = 2;

/** The cursor in a run's agents. Until the user moves it, it follows the run. */
export class AgentList {
  only: AgentState | undefined;
  /** The agent under the cursor when the list was last shown. */
  selected: WorkflowAgent | undefined;
  private chosen: number | undefined;
  private listed: readonly WorkflowAgent[] = [];
  private readonly scroll = new Scroll();
  private readonly outline = memo((run: Run, only: AgentState | undefined, withNotes: boolean) => {
    const lines = fullOutline(run, only, withNotes);
    return { lines, agents: lines.flatMap((line) => (line.kind === 'agent' ? [line.agent] : [])) };
  });
  private readonly window = memo((lines: readonly Line[], selected: WorkflowAgent | undefined, height: number) => {
    const at = lines.findIndex((line) => line.kind === 'agent' && line.agent === selected);
    const margin = height > 4 * MARGIN ? MARGIN : 0;
    this.scroll.reveal(at - margin, at + margin, height);
    const view = this.scroll.view(lines, height);
    return margin > 0 ? underHeading(view, lines) : view;
  });

  get isFollowing(): boolean {
    return this.chosen === undefined;
  }

  /** The lines in view. */
  show(run: Run, height: number, withNotes: boolean): readonly Line[] {
    const { lines, agents } = this.outline(run, this.only, withNotes);
    this.listed = agents;
    this.selected = this.isFollowing ? mostRelevant(agents, run) : nearest(agents, this.chosen);
    return this.window(lines, this.selected, height);
  }

  choose(agent: WorkflowAgent | undefined): void {
    this.chosen = agent?.index;
    this.selected = agent;
  }

  follow(): void {
    this.chosen = undefined;
  }

  move(step: number): void {
    const from = this.listed.findIndex(({ index }) => index === this.selected?.index);
    this.choose(this.listed[clamp(from + step, 0, this.listed.length - 1)]);
  }

  /** Returns whether any agent has failed. */
  toNextFailure(run: Run): boolean {
    const failure = nextFailure(run.agents, this.chosen ?? -Infinity);
    if (!failure) return false;
    if (this.only !== 'failed') this.only = undefined;
    this.choose(failure);
    return true;
  }

  /** Goes through the states that some agent is in, and back to all. */
  nextFilter({ counts }: Run): void {
    const useful = FILTERS.filter((state) => state === undefined || state === this.only || counts[state] > 0);
    this.only = cycle(useful, this.only);
  }
}

/** A heading that has scrolled out of view takes the place of the first agent, so that a long phase keeps its name. */
function underHeading(view: readonly Line[], lines: readonly Line[]): readonly Line[] {
  const [first, second] = view;
  const heading = first && lines.slice(0, lines.indexOf(first) + 1).findLast(({ kind }) => kind === 'phase');
  return heading && heading !== first ? [heading, ...view.slice(second?.kind === 'note' ? 2 : 1)] : view;
}

/** The newest agent at work, and once the run is over the first that went wrong. */
function mostRelevant(agents: readonly WorkflowAgent[], { haltedAt }: Run): WorkflowAgent | undefined {
  if (haltedAt === undefined) {
    const newest = agents.findLast(({ state }) => state === 'running');
    return newest ?? agents.findLast(({ state }) => state !== 'queued') ?? agents[0];
  }
  return agents.find(({ state }) => state === 'failed') ?? agents.find(({ state }) => state === 'stopped') ?? agents[0];
}

const nearest = (agents: readonly WorkflowAgent[], wanted = 0): WorkflowAgent | undefined =>
  agents.find(({ index }) => index === wanted) ?? agents.find(({ index }) => index > wanted) ?? agents.at(-1);
