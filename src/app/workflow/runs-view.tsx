import { type RunLine, RunList } from '../../components/workflow/run-list.tsx';
import { Tabs } from '../../components/workflow/tabs.tsx';
import { Timeline } from '../../components/workflow/timeline.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, type View } from '../../screen/rows.ts';
import { slowestOutline } from '../../workflow/outline.ts';
import type { Ui } from '../ui.ts';
import { openAgent } from './agent-view.tsx';
import { tabActions } from './cycle.ts';
import { memo } from './memo.ts';
import { PacedRun } from './paced.ts';
import { goToCard, itemAt, type Place, timeFor } from './place.ts';
import { type IndexedRun, RunIndex } from './run-index.ts';
import { openRun } from './run-view.tsx';
import { clamp, Scroll, stepOf } from './scroll.ts';
import { LOADING, remarkRows } from './sections.ts';
import { resume, steerKeys, stop } from './steer.ts';
import { WatchingView } from './watching-view.ts';

const FILTERS = ['all', 'running', 'paused', 'completed', 'failed', 'stopped'] as const;
type Filter = (typeof FILTERS)[number];

/** The rest is for the selected run's timeline. */
const LIST_SHARE = 0.4;

export const openRuns = (ui: Ui): void => new RunsView(ui).open();

/** The runs of all sessions, over the timeline of the selected one. */
class RunsView extends WatchingView {
  readonly title = 'Runs';
  private readonly index = new RunIndex(this.ui);
  private readonly paced = new PacedRun(this.ui);
  private readonly scroll = new Scroll();
  private readonly slowest = memo(slowestOutline);
  /** Equal lines stay the same array, so that the list is not drawn again. */
  private readonly lines = memo((json: string): readonly RunLine[] => JSON.parse(json));
  private filter: Filter = 'all';
  private listed: readonly IndexedRun[] = [];
  private selected: IndexedRun | undefined;
  private height = 1;

  get footer(): string {
    if (!this.selected) return 'Tab filter · Esc closes';
    const steering = steerKeys(this.selected.place);
    return ['Enter open', 't timeline', 'Tab filter', ...steering, 'g card', 'Esc closes'].join(' · ');
  }

  draw({ width, height }: Size): View {
    const runs = this.index.runs();
    if (!runs) return { rows: LOADING };
    this.listed = runs.filter((run) => matches(run, this.filter));
    this.selected = this.listed.find(({ key }) => key === this.selected?.key) ?? this.listed[0];
    this.watch(this.selected?.place.session);
    const tabs = <Tabs tabs={FILTERS} current={this.filter} width={width} onTab={(filter) => this.setFilter(filter)} />;
    const head = [...this.ui.parts.draw('runs/filter', tabs, width), BLANK_ROW];
    if (!this.selected) return { rows: [...head, ...remarkRows(emptyText(runs.length, this.filter), width)] };
    this.height = Math.max(1, Math.floor(height * LIST_SHARE));
    const above = [...head, ...this.listRows(this.selected, width), BLANK_ROW];
    return { rows: [...above, ...this.timelineRows(this.selected.place, { width, height: height - above.length })] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    const { ui } = this;
    const place = this.selected?.place;
    const actions: Readonly<Record<string, (() => unknown) | undefined>> = {
      ...tabActions(FILTERS, this.filter, (filter) => this.setFilter(filter)),
      ...(place && {
        enter: () => openRun(ui, place),
        t: () => openRun(ui, place, 'Timeline'),
        s: () => stop(ui, place),
        r: () => resume(ui, place),
        g: () => goToCard(ui, place),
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
    const shown = this.scroll.view(this.listed, this.height).map(({ place: _place, ...line }) => line);
    const lines = this.lines(JSON.stringify(shown));
    const list = <RunList {...{ lines, width }} selected={selected.key} onOpen={(key) => this.click(key)} />;
    return this.ui.parts.draw('runs/list', list, width);
  }

  private timelineRows(place: Place, { width, height }: Size): readonly Row[] {
    const { ui } = this;
    const latest = itemAt(place)?.run;
    if (!latest || height < 2) return [];
    const run = this.paced.take(latest);
    const now = timeFor(ui, place.session, run);
    const timeline = (
      <Timeline
        {...{ run, now, width }}
        lines={this.slowest(run, now, height - 1)}
        isPartial
        onOpen={(agent) => (agent ? openAgent(ui, place, agent.index) : openRun(ui, place, 'Timeline'))}
      />
    );
    return ui.parts.draw('runs/timeline', timeline, width);
  }

  private setFilter(filter: Filter): void {
    this.filter = filter;
  }

  /** The first click shows a run's timeline, and the second opens it. */
  private click(key: string): void {
    if (key === this.selected?.key) openRun(this.ui, this.selected.place);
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
