import { AgentHead } from '../../components/workflow/agent-head.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Size, type View } from '../../screen/rows.ts';
import { oneLine } from '../../text/format.ts';
import { agentAt, nextFailure } from '../../workflow/agents.ts';
import type { Run, WorkflowAgent } from '../../workflow/types.ts';
import type { Ui } from '../ui.ts';
import { AgentPage } from './agent-page.ts';
import { cycle } from './cycle.ts';
import { PacedRun } from './paced.ts';
import { itemAt, type Place, pulseOf, timeFor } from './place.ts';
import { LOADING } from './sections.ts';
import { WatchingView } from './watching-view.ts';

export const openAgent = (ui: Ui, place: Place, index: number): void => new AgentView(ui, place, index).open();

/** One agent of a run: how it ended, what it was told, and its own conversation as that goes on. */
class AgentView extends WatchingView {
  readonly footer = '↑↓ scroll · ←→ other agents · f failure · y copy result · Esc closes';
  private readonly paced = new PacedRun(this.ui);
  private page: AgentPage | undefined;

  constructor(
    ui: Ui,
    private readonly place: Place,
    private index: number,
  ) {
    super(ui);
    this.watch(place.session);
  }

  get title(): string {
    const { run, agent } = this.found(itemAt(this.place)?.run) ?? {};
    return run && agent ? oneLine(`${run.name} › ${agent.label}`) : 'Agent';
  }

  draw({ width, height }: Size): View {
    const { ui, place } = this;
    const latest = itemAt(place)?.run;
    const { run, agent } = this.found(latest && this.paced.take(latest)) ?? {};
    if (!run || !agent) return { rows: LOADING };
    if (!this.page?.isFor(agent)) this.page = new AgentPage(ui, place, agent);
    const now = timeFor(ui, place.session, run);
    const head = [...ui.parts.draw('agent/head', <AgentHead {...{ run, agent, now }} />, width), BLANK_ROW];
    const rows = this.page.rows(agent, pulseOf(ui, place.session, run), width);
    return { rows: [...head, ...this.page.scroll.view(rows, height - head.length)] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    const { run, agent } = this.found(itemAt(this.place)?.run) ?? {};
    if (!run || !agent) return undefined;
    const actions: Readonly<Record<string, () => unknown>> = {
      right: () => this.goTo(cycle(run.agents, agent, 1)),
      left: () => this.goTo(cycle(run.agents, agent, -1)),
      f: () => this.goTo(nextFailure(run.agents, agent.index)),
      y: () => this.copy(this.page?.outcome(agent)),
    };
    return actions[key];
  }

  protected move(input: TypedInput): boolean {
    return this.page?.scroll.handle(input) ?? false;
  }

  private found(run: Run | undefined): { run: Run; agent: WorkflowAgent | undefined } | undefined {
    return run && { run, agent: agentAt(run.agents, this.index) };
  }

  private goTo(agent: WorkflowAgent | undefined): void {
    if (agent) this.index = agent.index;
    else this.ui.toast('No agent has failed.');
  }

  private copy(text: string | undefined): void {
    if (text) this.ui.copy(text);
    else this.ui.toast('It has no result to copy.');
  }
}
