// The page of one workflow agent.
import { RED } from '../../components/workflow/styles.ts';
import { AgentHead } from '../../components/workflow/view-head.tsx';
import type { TypedInput } from '../../screen/input/events.ts';
import type { Row } from '../../screen/rows.ts';
import { BLANK_ROW, type Size, type View } from '../../screen/rows.ts';
import { oneLine } from '../../text/format.ts';
import { agentAt, nextFailure } from '../../workflow/agents.ts';
import type { AgentConversation, ReadResult, Run, WorkflowAgent } from '../../workflow/types.ts';
import { Fetched, memo } from '../frame/cache.ts';
import type { ItemRef } from '../model/session.ts';
import { conversationRows, type FetchedConversation, followConversation, promptIn } from './conversation.ts';
import type { WorkflowUi } from './item-ref.ts';
import { itemAt, paramsOf, pollTick, ThrottledRun, timeFor } from './item-ref.ts';
import { cycle, Scroll, WorkflowPage } from './page.ts';
import { bodyRows, LOADING, noteRows, section } from './sections.ts';

export const openAgent = (ui: WorkflowUi, ref: ItemRef, index: number): void => new AgentView(ui, ref, index).open();

/** One agent of a run: how it ended, what it was told, and its own conversation as that goes on. */
class AgentView extends WorkflowPage {
  readonly footer = '↑↓ scroll · ←→ other agents · f failure · y copy result · Esc closes';
  private readonly throttled = new ThrottledRun(this.ui);
  private page: AgentDetails | undefined;

  constructor(
    ui: WorkflowUi,
    private readonly ref: ItemRef,
    private index: number,
  ) {
    super(ui);
    this.watch(ref.session);
  }

  get title(): string {
    const { run, agent } = this.found(itemAt(this.ref)?.run) ?? {};
    return run && agent ? oneLine(`${run.name} › ${agent.label}`) : 'Agent';
  }

  draw({ width, height }: Size): View {
    const { ui, ref } = this;
    const latest = itemAt(ref)?.run;
    const { run, agent } = this.found(latest && this.throttled.take(latest)) ?? {};
    if (!run || !agent) return { rows: LOADING };
    if (!this.page?.isFor(agent)) this.page = new AgentDetails(ui, ref, agent);
    const now = timeFor(ui, ref.session, run);
    const head = [...ui.parts.draw('agent/head', <AgentHead {...{ run, agent, now }} />, width), BLANK_ROW];
    const rows = this.page.rows(agent, pollTick(ui, ref.session, run), width);
    return { rows: [...head, ...this.page.scroll.view(rows, height - head.length)] };
  }

  protected actionFor(key: string): (() => unknown) | undefined {
    const { run, agent } = this.found(itemAt(this.ref)?.run) ?? {};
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

type Result = ReadResult<string> | undefined;

/** What there is to read about one attempt of one agent. */
class AgentDetails {
  readonly scroll: Scroll;
  private readonly conversation: Fetched<ReadResult<AgentConversation>>;
  private readonly result: Fetched<ReadResult<string>>;
  private readonly layOut = memo(pageRows);

  constructor(
    ui: WorkflowUi,
    ref: ItemRef,
    private readonly first: WorkflowAgent,
  ) {
    this.scroll = new Scroll(first.state === 'running');
    this.conversation = followConversation(ui, ref, first.index);
    this.result = new Fetched(ui, async (last) =>
      last && 'value' in last ? last : ref.session.call('agentResult', { ...paramsOf(ref), index: first.index }),
    );
  }

  isFor({ index, agentId }: WorkflowAgent): boolean {
    return index === this.first.index && agentId === this.first.agentId;
  }

  /** The files are read again whenever `tick` changes. */
  rows(agent: WorkflowAgent, tick: number, width: number): readonly Row[] {
    const conversation = agent.agentId === undefined ? NEVER_STARTED : this.conversation.at(tick);
    return this.layOut(agent, conversation, agent.state === 'done' ? this.result.at(tick) : undefined, width);
  }

  /** Its whole error or result, for the clipboard. */
  outcome({ error, resultPreview }: WorkflowAgent): string | undefined {
    const result = this.result.value;
    return error ?? (result && 'value' in result ? result.value : resultPreview);
  }
}

const NEVER_STARTED = { problem: 'It has no conversation on this machine.' };

function pageRows(
  agent: WorkflowAgent,
  conversation: FetchedConversation,
  result: Result,
  width: number,
): readonly Row[] {
  const prompt = promptIn(conversation)?.text;
  const hasStarted = agent.startedAt !== undefined || agent.agentId !== undefined;
  return [
    ...(agent.state === 'failed' ? section('Error', bodyRows(agent.error ?? 'No reason was given.', width, RED)) : []),
    ...(agent.state === 'done' ? section('Result', resultRows(agent, result, width)) : []),
    ...section(
      prompt === undefined ? 'Start of the prompt' : 'Prompt',
      bodyRows(prompt ?? agent.promptPreview ?? '', width),
    ),
    ...section(
      'Conversation',
      hasStarted ? conversationRows(conversation, width) : noteRows('It has not started.', width),
    ),
  ];
}

function resultRows({ resultPreview = '' }: WorkflowAgent, result: Result, width: number): readonly Row[] {
  if (!result) return resultPreview ? bodyRows(resultPreview, width) : LOADING;
  if ('value' in result) return bodyRows(result.value, width);
  return [...bodyRows(resultPreview, width), ...noteRows(result.problem, width)];
}
