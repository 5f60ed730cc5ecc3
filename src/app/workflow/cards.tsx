// The card of a run and the status of a task, in a transcript.
import { Card } from '../../components/workflow/card.tsx';
import { TaskStatus } from '../../components/workflow/task.tsx';
import type { Row } from '../../screen/rows.ts';
import type { Item, ToolItem } from '../../session/items.ts';
import type { Run, Task } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemRef, Session } from '../model/session.ts';
import { isCollapsed, isResumed, resume, stop, toggleCard } from './actions.ts';
import { openAgent } from './agent-view.tsx';
import type { WorkflowUi } from './item-ref.ts';
import { itemRef, paramsOf, ThrottledRun, timeFor } from './item-ref.ts';
import { isLatestRun } from './pills.tsx';
import { openRun } from './run-view.tsx';
import { scriptRows } from './sections.ts';
import { openTask } from './task-view.tsx';

const NO_ROWS: readonly Row[] = [];
const LAST_LINE_BYTES = 400;

/** Draws what the tool calls of one transcript launched. */
export class Cards {
  /** By the call, which stays the same object while its item changes and goes when its page does. */
  private readonly launches = new WeakMap<ToolItem['call'], Launch>();

  constructor(
    private readonly ui: WorkflowUi,
    private readonly session: Session,
  ) {}

  /** The card that stands for an item, if it launched a run. */
  runRows(item: Item, width: number): readonly Row[] | undefined {
    return item.kind === 'tool' && item.run ? this.launchOf(item).card(item.run, width) : undefined;
  }

  /** The rows under a call that launched a task. */
  taskRows(item: ToolItem, width: number): readonly Row[] {
    return item.task ? this.launchOf(item).task(item.task, width) : NO_ROWS;
  }

  private launchOf(item: ToolItem): Launch {
    return this.launches.getOrInsertComputed(item.call, () => new Launch(this.ui, itemRef(this.session, item)));
  }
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
    private readonly ui: WorkflowUi,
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
