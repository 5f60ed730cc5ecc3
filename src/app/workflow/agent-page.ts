import { RED } from '../../components/workflow/look.ts';
import type { Row } from '../../screen/rows.ts';
import type { AgentConversation, ReadResult, WorkflowAgent } from '../../workflow/types.ts';
import type { Ui } from '../ui.ts';
import { type ConversationReading, conversationRows, followConversation, promptIn } from './conversation.ts';
import { Fetched } from './fetched.ts';
import { memo } from './memo.ts';
import { address, type Place } from './place.ts';
import { Scroll } from './scroll.ts';
import { bodyRows, LOADING, remarkRows, section } from './sections.ts';

type Result = ReadResult<string> | undefined;

/** What there is to read about one attempt of one agent. */
export class AgentPage {
  readonly scroll: Scroll;
  private readonly conversation: Fetched<ReadResult<AgentConversation>>;
  private readonly result: Fetched<ReadResult<string>>;
  private readonly layOut = memo(pageRows);

  constructor(
    ui: Ui,
    place: Place,
    private readonly first: WorkflowAgent,
  ) {
    this.scroll = new Scroll(first.state === 'running');
    this.conversation = followConversation(ui, place, first.index);
    this.result = new Fetched(ui, async (last) =>
      last && 'value' in last ? last : place.session.call('agentResult', { ...address(place), index: first.index }),
    );
  }

  isFor({ index, agentId }: WorkflowAgent): boolean {
    return index === this.first.index && agentId === this.first.agentId;
  }

  /** The files are read again whenever `pulse` changes. */
  rows(agent: WorkflowAgent, pulse: number, width: number): readonly Row[] {
    const conversation = agent.agentId === undefined ? NEVER_STARTED : this.conversation.at(pulse);
    return this.layOut(agent, conversation, agent.state === 'done' ? this.result.at(pulse) : undefined, width);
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
  conversation: ConversationReading,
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
      hasStarted ? conversationRows(conversation, width) : remarkRows('It has not started.', width),
    ),
  ];
}

function resultRows({ resultPreview = '' }: WorkflowAgent, result: Result, width: number): readonly Row[] {
  if (!result) return resultPreview ? bodyRows(resultPreview, width) : LOADING;
  if ('value' in result) return bodyRows(result.value, width);
  return [...bodyRows(resultPreview, width), ...remarkRows(result.problem, width)];
}
