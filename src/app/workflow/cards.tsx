import { Card } from '../../components/workflow/card.tsx';
import { TaskStatus } from '../../components/workflow/task.tsx';
import type { Row } from '../../screen/rows.ts';
import type { ToolItem } from '../../session/items.ts';
import type { Run, Task } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemView, Pane, Ui } from '../ui.ts';
import { isCollapsed, isResumed, resume, stop, toggleCard } from './actions.ts';
import { openAgent } from './agent-view.tsx';
import { type ItemRef, itemRef, paramsOf, ThrottledRun, timeFor } from './item-ref.ts';
import { isLatestRun } from './pills.tsx';
import { openRun } from './run-view.tsx';
import { scriptRows } from './sections.ts';
import { openTask } from './task-view.tsx';

const NO_ROWS: readonly Row[] = [];
const LAST_LINE_BYTES = 400;

export const workflowItemView: ItemView = (pane, item, width) =>
  item.kind === 'tool' && item.run ? launchOf(pane, item).card(item.run, width) : undefined;

export const taskRows = (pane: Pane, item: ToolItem, width: number): readonly Row[] =>
  item.task ? launchOf(pane, item).task(item.task, width) : NO_ROWS;

/** By the call, which stays the same object while its item changes and goes when its page does. */
const launches = new WeakMap<ToolItem['call'], Launch>();

function launchOf({ ui, session }: Pane, item: ToolItem): Launch {
  const launch = launches.get(item.call) ?? new Launch(ui, itemRef(session, item));
  launches.set(item.call, launch);
  return launch;
}

/** Draws what one tool call launched. */
class Launch {
  private showsScript = false;
  private readonly key: string;
  private readonly throttled: ThrottledRun;
  private readonly lastLine: Fetched<string | undefined>;
  private readonly withScript = memo((card: readonly Row[], script: string | undefined, width: number) => [
    ...card,
    ...scriptRows(script, width),
  ]);

  constructor(
    private readonly ui: Ui,
    private readonly ref: ItemRef,
  ) {
    this.key = `launch/${ref.session.key}/${ref.id}`;
    this.throttled = new ThrottledRun(ui);
    this.lastLine = new Fetched(ui, async () => {
      const output = await ref.session.call('taskOutput', { ...paramsOf(ref), bytes: LAST_LINE_BYTES });
      return 'value' in output ? output.value.trimEnd().split('\n').at(-1) : undefined;
    });
  }

  card(latest: Run, width: number): readonly Row[] {
    const { ui, ref } = this;
    const run = this.throttled.take(latest);
    const collapsed = isCollapsed(ref);
    const card = (
      <Card
        {...{ run, width, collapsed }}
        now={timeFor(ui, ref.session, run)}
        isResumed={isResumed(ref, run)}
        showsScript={this.showsScript}
        openHint={isLatestRun(ui, ref) ? ui.hint('open-run') : undefined}
        onCollapse={() => ui.attempt(toggleCard(ref))}
        onScript={() => this.toggleScript()}
        onOpen={(agent) => (agent ? openAgent(ui, ref, agent.index) : openRun(ui, ref))}
        onStop={() => ui.attempt(stop(ui, ref))}
        onResume={() => ui.attempt(resume(ui, ref))}
      />
    );
    const rows = ui.parts.draw(this.key, card, width);
    return this.showsScript && !collapsed ? this.withScript(rows, run.script, width) : rows;
  }

  task(task: Task, width: number): readonly Row[] {
    const { ui, ref } = this;
    const now = timeFor(ui, ref.session, task);
    const status = (
      <TaskStatus
        {...{ task, now }}
        output={task.kind === 'command' && task.status === 'running' ? this.lastLine.at(now) : undefined}
        onOpen={() => openTask(ui, ref)}
        onStop={() => ui.attempt(stop(ui, ref))}
      />
    );
    return ui.parts.draw(this.key, status, width);
  }

  private toggleScript(): void {
    this.showsScript = !this.showsScript;
  }
}
