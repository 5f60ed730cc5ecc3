// The page of one run.
import { Timeline } from '../../components/workflow/timeline.tsx';
import { Tree } from '../../components/workflow/tree.tsx';
import { RunHead, TABS, type Tab } from '../../components/workflow/view-head.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import type { Row, Size, View } from '../../screen/rows.ts';
import { loadedLanguages } from '../../screen/text/highlight.ts';
import { oneLine } from '../../text/format.ts';
import { hasEnded } from '../../workflow/run.ts';
import type { ReadResult, Run, RunReport, WorkflowAgent } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemRef } from '../model/session.ts';
import { actionKeys, isResumed, resume, stop } from './actions.ts';
import { AgentList } from './agent-list.ts';
import { openAgent } from './agent-view.tsx';
import type { WorkflowUi } from './item-ref.ts';
import { goToCard, itemAt, paramsOf, pollTick, ThrottledRun, timeFor } from './item-ref.ts';
import { Scroll, stepOf, tabActions, WorkflowPage } from './page.ts';
import { LOADING, noteRows, reportRows, scriptRows } from './sections.ts';

export const openRun = (ui: WorkflowUi, ref: ItemRef, tab: Tab = 'Agents'): void => new RunView(ui, ref, tab).open();

/** One run on the whole screen: its agents, its timeline, its result and its script. */
class RunView extends WorkflowPage {
  private readonly list = new AgentList();
  private readonly throttled = new ThrottledRun(this.ui);
  private readonly report: Fetched<ReadResult<RunReport>>;
  private readonly reportRows = memo(reportRows);
  private readonly scriptRows = memo((script: string | undefined, width: number, _languages: number) =>
    scriptRows(script, width),
  );
  private scroll = new Scroll();
  private height = 1;

  constructor(
    ui: WorkflowUi,
    private readonly ref: ItemRef,
    private tab: Tab,
  ) {
    super(ui);
    this.watch(ref.session);
    this.report = new Fetched(ui, () => ref.session.call('runReport', paramsOf(ref)));
  }

  get title(): string {
    return `Run in ${this.ref.session.name}`;
  }

  get footer(): string {
    const { run, list } = this;
    const isLive = run !== undefined && !hasEnded(run.status);
    const keys = [
      this.waiting() && 'a answer',
      this.showsAgents && 'Enter open',
      run && run.counts.failed > 0 && 'f failure',
      ...actionKeys(this.ref),
      'Tab view',
      this.showsAgents && (isLive && !list.isFollowing ? 'F follow' : '/ filter'),
      !this.waiting() && 'g card',
      'Esc closes',
    ];
    return keys.filter(Boolean).join(' · ');
  }

  private get run(): Run | undefined {
    return itemAt(this.ref)?.run;
  }

  private get showsAgents(): boolean {
    return this.tab === 'Agents' || this.tab === 'Timeline';
  }

  draw({ width, height }: Size): View {
    const { ui, ref } = this;
    if (!this.run) return { rows: LOADING };
    const run = this.throttled.take(this.run);
    const now = timeFor(ui, ref.session, run);
    const head = (
      <RunHead
        {...{ run, now, width }}
        tab={this.tab}
        isResumed={isResumed(ref, run)}
        only={this.showsAgents ? this.list.only : undefined}
        waiting={this.waiting()}
        onTab={(tab) => this.showTab(tab)}
        onWaiting={() => ui.show(ref.session)}
        onStop={() => ui.attempt(stop(ui, ref))}
        onResume={() => ui.attempt(resume(ui, ref))}
      />
    );
    const above = ui.parts.draw('run/head', head, width);
    this.height = Math.max(1, height - above.length);
    const body = this.showsAgents
      ? this.agentRows(run, now, width)
      : this.scroll.view(this.textRows(run, width), this.height);
    return { rows: [...above, ...body] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    const { ui, ref, list, run } = this;
    if (!run) return undefined;
    const actions: Readonly<Record<string, () => unknown>> = {
      ...tabActions(TABS, this.tab, (tab) => this.showTab(tab)),
      enter: () => this.showsAgents && this.openAgent(list.selected),
      f: () => this.toNextFailure(run),
      F: () => list.follow(),
      '/': () => list.nextFilter(run),
      s: () => stop(ui, ref),
      r: () => resume(ui, ref),
      g: () => goToCard(ui, ref),
      a: () => ui.show(ref.session),
    };
    return actions[key];
  }

  protected move(input: TypedInput): boolean {
    if (!this.showsAgents) return this.scroll.handle(input);
    const step = stepOf(input, this.height);
    if (step !== undefined) this.list.move(step);
    return step !== undefined;
  }

  private agentRows(run: Run, now: number, width: number): readonly Row[] {
    const isTimeline = this.tab === 'Timeline';
    const lines = this.list.show(run, this.height - (isTimeline ? 1 : 0), !isTimeline);
    if (lines.length === 0) return noteRows('No agent has been started.', width);
    const Body = isTimeline ? Timeline : Tree;
    const selected = this.list.selected?.index;
    const body = <Body {...{ run, lines, now, width, selected }} onOpen={(agent) => this.openAgent(agent)} />;
    return this.ui.parts.draw('run/body', body, width);
  }

  private textRows(run: Run, width: number): readonly Row[] {
    if (this.tab === 'Script') return this.scriptRows(run.script, width, loadedLanguages());
    const report = hasEnded(run.status) ? this.report.at(pollTick(this.ui, this.ref.session, run)) : undefined;
    return this.reportRows(run, report, width);
  }

  /** The view covers the band, so it says when an agent is held up there. */
  private waiting(): string | undefined {
    const question = this.ref.session.summary.questions.find(({ asker }) => asker !== undefined);
    return question && oneLine(`${question.asker} ${question.summary}`);
  }

  private showTab(tab: Tab): void {
    this.tab = tab;
    this.scroll = new Scroll();
  }

  private toNextFailure(run: Run): void {
    if (this.list.toNextFailure(run)) this.showTab(this.showsAgents ? this.tab : 'Agents');
    else if (run.error) this.showTab('Result');
    else this.ui.toast('No agent has failed.');
  }

  private openAgent(agent: WorkflowAgent | undefined): void {
    if (!agent) return;
    this.list.choose(agent);
    openAgent(this.ui, this.ref, agent.index);
  }
}
