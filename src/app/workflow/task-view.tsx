import { TaskStatus } from '../../components/workflow/task.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import { BLANK_ROW, type Row, type Size, type View } from '../../screen/rows.ts';
import { oneLine } from '../../text/format.ts';
import type { AgentConversation, ReadResult, Task } from '../../workflow/types.ts';
import type { Ui } from '../ui.ts';
import { type ConversationReading, conversationRows, followConversation, promptIn } from './conversation.ts';
import { Fetched } from './fetched.ts';
import { memo } from './memo.ts';
import { address, goToCard, itemAt, type Place, pulseOf, timeFor } from './place.ts';
import { Scroll } from './scroll.ts';
import { bodyRows, LOADING, remarkRows, section } from './sections.ts';
import { stop } from './steer.ts';
import { WatchingView } from './watching-view.ts';

const OUTPUT_BYTES = 64 * 1024;

export const openTask = (ui: Ui, place: Place): void => new TaskView(ui, place).open();

/** A subagent's conversation, or the end of a background command's output, as it grows. */
class TaskView extends WatchingView {
  private readonly scroll = new Scroll(true);
  private readonly conversation: Fetched<ReadResult<AgentConversation>>;
  private readonly output: Fetched<ReadResult<string>>;
  private readonly subagentRows = memo(subagentRows);
  private readonly outputRows = memo(outputRows);

  constructor(
    ui: Ui,
    private readonly place: Place,
  ) {
    super(ui);
    this.watch(place.session);
    this.conversation = followConversation(ui, place);
    this.output = new Fetched(ui, () => place.session.call('taskOutput', { ...address(place), bytes: OUTPUT_BYTES }));
  }

  get title(): string {
    return oneLine(this.task?.description ?? 'Task');
  }

  get footer(): string {
    return `↑↓ scroll · ${this.task?.status === 'running' ? 's stop · ' : ''}g go to it · Esc closes`;
  }

  private get task(): Task | undefined {
    return itemAt(this.place)?.task;
  }

  draw({ width, height }: Size): View {
    const { ui, place, task } = this;
    if (!task) return { rows: LOADING };
    const now = timeFor(ui, place.session, task);
    const status = <TaskStatus {...{ task, now }} onStop={() => ui.attempt(stop(ui, place))} />;
    const head = [...ui.parts.draw('task/head', status, width).slice(0, 1), BLANK_ROW];
    const pulse = pulseOf(ui, place.session, task);
    const rows =
      task.kind === 'agent'
        ? this.subagentRows(this.conversation.at(pulse), task.summary, width)
        : this.outputRows(this.output.at(pulse), width);
    return { rows: [...head, ...this.scroll.view(rows, height - head.length)] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    return { s: () => stop(this.ui, this.place), g: () => goToCard(this.ui, this.place) }[key];
  }

  protected move(input: TypedInput): boolean {
    return this.scroll.handle(input);
  }
}

function subagentRows(conversation: ConversationReading, summary: string | undefined, width: number): readonly Row[] {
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
  if ('problem' in output) return remarkRows(output.problem, width);
  return output.value ? bodyRows(output.value, width) : remarkRows('It has written nothing.', width);
}
