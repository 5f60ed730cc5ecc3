// The page of one task.
import { TaskStatus } from '../../components/workflow/task.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, type View } from '../../screen/rows.ts';
import { oneLine } from '../../text/format.ts';
import type { AgentConversation, ReadResult, Task } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemRef } from '../model/session.ts';
import { stop } from './actions.ts';
import { conversationRows, type FetchedConversation, followConversation, promptIn } from './conversation.ts';
import type { WorkflowUi } from './item-ref.ts';
import { goToCard, itemAt, paramsOf, pollTick, timeFor } from './item-ref.ts';
import { Scroll, WorkflowPage } from './page.ts';
import { bodyRows, LOADING, noteRows, section } from './sections.ts';

const OUTPUT_BYTES = 64 * 1024;

export const openTask = (ui: WorkflowUi, ref: ItemRef): void => new TaskView(ui, ref).open();

/** A subagent's conversation, or the end of a background command's output, as it grows. */
class TaskView extends WorkflowPage {
  private readonly scroll = new Scroll(true);
  private readonly conversation: Fetched<ReadResult<AgentConversation>>;
  private readonly output: Fetched<ReadResult<string>>;
  private readonly subagentRows = memo(subagentRows);
  private readonly outputRows = memo(outputRows);

  constructor(
    ui: WorkflowUi,
    private readonly ref: ItemRef,
  ) {
    super(ui);
    this.watch(ref.session);
    this.conversation = followConversation(ui, ref);
    this.output = new Fetched(ui, () => ref.session.call('taskOutput', { ...paramsOf(ref), bytes: OUTPUT_BYTES }));
  }

  get title(): string {
    return oneLine(this.task?.description ?? 'Task');
  }

  get footer(): string {
    return `↑↓ scroll · ${this.task?.status === 'running' ? 's stop · ' : ''}g go to it · Esc closes`;
  }

  private get task(): Task | undefined {
    return itemAt(this.ref)?.task;
  }

  draw({ width, height }: Size): View {
    const { ui, ref, task } = this;
    if (!task) return { rows: LOADING };
    const now = timeFor(ui, ref.session, task);
    const status = <TaskStatus {...{ task, now }} onStop={() => ui.attempt(stop(ui, ref))} />;
    const head = [...ui.parts.draw('task/head', status, width).slice(0, 1), BLANK_ROW];
    const tick = pollTick(ui, ref.session, task);
    const rows =
      task.kind === 'agent'
        ? this.subagentRows(this.conversation.at(tick), task.summary, width)
        : this.outputRows(this.output.at(tick), width);
    return { rows: [...head, ...this.scroll.view(rows, height - head.length)] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    return { s: () => stop(this.ui, this.ref), g: () => goToCard(this.ui, this.ref) }[key];
  }

  protected move(input: TypedInput): boolean {
    return this.scroll.handle(input);
  }
}

function subagentRows(conversation: FetchedConversation, summary: string | undefined, width: number): readonly Row[] {
  const prompt = promptIn(conversation);
  const isLost = conversation !== undefined && 'problem' in conversation;
  return [
    ...(prompt ? section('Prompt', bodyRows(prompt.text, width)) : []),
    ...section('Conversation', conversationRows(conversation, width)),
    ...(isLost && summary ? section('Result', bodyRows(summary, width)) : []),
  ];
}

function outputRows(output: ReadResult<string> | undefined, width: number): readonly Row[] {
  if (!output) return LOADING;
  if ('problem' in output) return noteRows(output.problem, width);
  return output.value ? bodyRows(output.value, width) : noteRows('It has written nothing.', width);
}
