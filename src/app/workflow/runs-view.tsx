// The page that lists all runs.
import { type RunLine, RunList } from '../../components/workflow/run-list.tsx';
import { Timeline } from '../../components/workflow/timeline.tsx';
import { Tabs } from '../../components/workflow/view-head.tsx';
import type { Link } from '../../link/link.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, type View } from '../../screen/rows.ts';
import { finishedCount, totalCount } from '../../workflow/agents.ts';
import { slowestOutline } from '../../workflow/outline.ts';
import { elapsed } from '../../workflow/timeline.ts';
import type { RunListing } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemRef, Session } from '../model/session.ts';
import { actionKeys, resume, stop } from './actions.ts';
import { openAgent } from './agent-view.tsx';
import type { WorkflowUi } from './item-ref.ts';
import { goToCard, itemAt, itemRef, ThrottledRun, timeFor } from './item-ref.ts';
import { clamp, Scroll, stepOf, tabActions, WorkflowPage } from './page.ts';
import { openRun } from './run-view.tsx';
import { LOADING, noteRows } from './sections.ts';

const FILTERS = ['all', 'running', 'paused', 'completed', 'failed', 'stopped'] as const;
type Filter = (typeof FILTERS)[number];

/** The rest is for the selected run's timeline. */
const LIST_SHARE = 0.4;

export const openRuns = (ui: WorkflowUi): void => new RunsView(ui).open();

/** The runs of all sessions, over the timeline of the selected one. */
class RunsView extends WorkflowPage {
  readonly title = 'Runs';
  private readonly index = new RunIndex(this.ui);
  private readonly throttled = new ThrottledRun(this.ui);
  private readonly scroll = new Scroll();
  private readonly slowest = memo(slowestOutline);
  /** Equal lines stay the same array, so that the list is not drawn again. */
  private readonly lines = memo((json: string): readonly RunLine[] => JSON.parse(json));
  private filter: Filter = 'all';
  /** Missing until the first host has answered. */
  private runs: readonly IndexedRun[] | undefined;
  private listed: readonly IndexedRun[] = [];
  private selected: IndexedRun | undefined;
  private height = 1;

  get footer(): string {
    if (!this.selected) return 'Tab filter · Esc closes';
    const actions = actionKeys(this.selected.ref);
    return ['Enter open', 't timeline', 'Tab filter', ...actions, 'g card', 'Esc closes'].join(' · ');
  }

  update(): void {
    this.runs = this.index.runs();
    this.listed = this.runs?.filter((run) => matches(run, this.filter)) ?? [];
    this.selected = this.listed.find(({ key }) => key === this.selected?.key) ?? this.listed[0];
    this.watch(this.selected?.ref.session);
  }

  draw({ width, height }: Size): View {
    const { runs } = this;
    if (!runs) return { rows: LOADING };
    const tabs = <Tabs tabs={FILTERS} current={this.filter} width={width} onTab={(filter) => this.setFilter(filter)} />;
    const head = [...this.ui.parts.draw('runs/filter', tabs, width), BLANK_ROW];
    if (!this.selected) return { rows: [...head, ...noteRows(emptyText(runs.length, this.filter), width)] };
    this.height = Math.max(1, Math.floor(height * LIST_SHARE));
    const above = [...head, ...this.listRows(this.selected, width), BLANK_ROW];
    return { rows: [...above, ...this.timelineRows(this.selected.ref, { width, height: height - above.length })] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    const { ui } = this;
    const ref = this.selected?.ref;
    const actions: Readonly<Record<string, (() => unknown) | undefined>> = {
      ...tabActions(FILTERS, this.filter, (filter) => this.setFilter(filter)),
      ...(ref && {
        enter: () => openRun(ui, ref),
        t: () => openRun(ui, ref, 'Timeline'),
        s: () => stop(ui, ref),
        r: () => resume(ui, ref),
        g: () => goToCard(ui, ref),
      }),
    };
    return actions[key];
  }

  protected move(input: TypedInput): boolean {
    const step = stepOf(input, this.height);
    if (step === undefined || !this.selected) return false;
    this.selected = this.listed[clamp(this.listed.indexOf(this.selected) + step, 0, this.listed.length - 1)];
    return true;
  }

  private listRows(selected: IndexedRun, width: number): readonly Row[] {
    const at = this.listed.indexOf(selected);
    this.scroll.reveal(at, at, this.height);
    const shown = this.scroll.view(this.listed, this.height).map(({ ref: _place, ...line }) => line);
    const lines = this.lines(JSON.stringify(shown));
    const list = <RunList {...{ lines, width }} selected={selected.key} onOpen={(key) => this.click(key)} />;
    return this.ui.parts.draw('runs/list', list, width);
  }

  private timelineRows(ref: ItemRef, { width, height }: Size): readonly Row[] {
    const { ui } = this;
    const latest = itemAt(ref)?.run;
    if (!latest || height < 2) return [];
    const run = this.throttled.take(latest);
    const now = timeFor(ui, ref.session, run);
    const timeline = (
      <Timeline
        {...{ run, now, width }}
        lines={this.slowest(run, now, height - 1)}
        isPartial
        onOpen={(agent) => (agent ? openAgent(ui, ref, agent.index) : openRun(ui, ref, 'Timeline'))}
      />
    );
    return ui.parts.draw('runs/timeline', timeline, width);
  }

  private setFilter(filter: Filter): void {
    this.filter = filter;
  }

  /** The first click shows a run's timeline, and the second opens it. */
  private click(key: string): void {
    if (key === this.selected?.key) openRun(this.ui, this.selected.ref);
    else this.selected = this.listed.find((run) => run.key === key);
  }
}

/** Claude Code calls a run completed even when agents failed, and whoever looks for failures wants those too. */
const matches = ({ status, failed }: RunLine, filter: Filter): boolean =>
  filter === 'all' || filter === status || (filter === 'failed' && failed > 0);

const emptyText = (total: number, filter: Filter): string =>
  total === 0
    ? 'No workflow has run in an open session. Press Esc, and ask Claude to use a workflow.'
    : `No run is ${filter}. Tab changes the filter.`;

export interface IndexedRun extends RunLine {
  readonly ref: ItemRef;
  readonly startedAt: number;
}

/** The runs of every session on every host. A host is asked again only when one of its runs starts or ends. */
class RunIndex {
  private readonly hosts = new Map<Link, Fetched<readonly RunListing[]>>();

  constructor(private readonly ui: WorkflowUi) {}

  /** Newest first, or nothing until the first host has answered. */
  runs(): readonly IndexedRun[] | undefined {
    const answers = this.ui.hosts.links.map((link) => this.runsOn(link));
    if (answers.every((runs) => runs === undefined)) return undefined;
    return answers.flatMap((runs) => runs ?? []).sort((a, b) => b.startedAt - a.startedAt);
  }

  private runsOn(link: Link): readonly IndexedRun[] | undefined {
    const { ui } = this;
    const fetched = this.hosts.get(link) ?? new Fetched<readonly RunListing[]>(ui, () => link.call('listRuns', {}));
    this.hosts.set(link, fetched);
    const sessions = ui.hosts.sessions.filter((session) => session.link === link);
    const version = JSON.stringify(
      sessions.map(({ id, summary }) => [id, summary.finishedAt, summary.pills.map((pill) => [pill.id, pill.paused])]),
    );
    const listings = link.status.state === 'up' ? fetched.at(version) : fetched.value;
    return listings?.flatMap((listing) => {
      const session = ui.hosts.on(link, listing.session);
      return session ? [this.indexed(session, listing)] : [];
    });
  }

  private indexed(session: Session, listing: RunListing): IndexedRun {
    const { id, name, status, counts, startedAt } = listing;
    const listed = { finished: finishedCount(counts), total: totalCount(counts), failed: counts.failed };
    const { finished, total, failed } = session.summary.pills.find((pill) => pill.id === id) ?? listed;
    const { host } = session.link;
    return {
      ...{ name, status, startedAt, finished, total, failed },
      key: `${session.key}/${id}`,
      ref: itemRef(session, listing),
      where: host === LOCAL_HOST ? session.name : `${host}:${session.name}`,
      elapsed: elapsed(listing, timeFor(this.ui, session, listing)),
    };
  }
}
