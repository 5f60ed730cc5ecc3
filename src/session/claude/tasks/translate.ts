// Translates what Claude Code's stream says about runs and tasks into events.
import { oneLine } from '../../../text/format.ts';
import type { RunChange, TaskChange } from '../../../workflow/types.ts';
import type { SessionEvent } from '../../events.ts';
import type { Item, ToolItem } from '../../items.ts';
import type { SessionState } from '../../state.ts';
import { contentBlock } from '../stream/messages.ts';
import { toolCallOf } from '../tools.ts';
import { runChangeOf, runLaunchOf, taskChangeOf, taskLaunchOf } from './changes.ts';
import { type Launch, launchResult, parseEach, subagentMessage, taskMessage } from './messages.ts';

/** What one of Claude Code's messages says about workflows, subagents and background commands. */
export function translateTask(message: unknown, state: SessionState): SessionEvent[] {
  switch ((message as { type?: unknown } | null)?.type) {
    case 'system':
      return fromTaskMessage(message, state);
    case 'user':
      return fromToolResult(message, state);
    case 'assistant':
      return fromSubagent(message, state);
    default:
      return [];
  }
}

function fromTaskMessage(raw: unknown, state: SessionState): SessionEvent[] {
  const message = taskMessage.safeParse(raw).data;
  if (!message) return [];
  const item =
    findLastTool(state, ({ id }) => id === message.tool_use_id) ??
    findLastTool(state, ({ run, task }) => (run ?? task)?.taskId === message.task_id);
  if (!item) return [];
  return isWorkflow(item) || message.task_type === 'local_workflow'
    ? runEvents(item, runChangeOf(message, item))
    : taskEvents(item, taskChangeOf(message, item));
}

/** Stops a paused run that has been launched again, since it will never go on itself. */
function supersede({ runId }: Launch, state: SessionState): SessionEvent[] {
  const paused = runId && findLastTool(state, ({ run }) => run?.status === 'paused' && run.runId === runId);
  return paused ? runEvents(paused, { kind: 'updated', status: 'stopped' }) : [];
}

function fromToolResult(raw: unknown, state: SessionState): SessionEvent[] {
  const parsed = launchResult.safeParse(raw).data;
  const item = parsed && findLastTool(state, ({ id }) => id === parsed.message.content[0].tool_use_id);
  if (!item) return [];
  return isWorkflow(item)
    ? [...supersede(parsed.tool_use_result, state), ...runEvents(item, runLaunchOf(parsed.tool_use_result, item))]
    : taskEvents(item, taskLaunchOf(parsed.tool_use_result, item, parsed.message.content[0].content));
}

function fromSubagent(raw: unknown, state: SessionState): SessionEvent[] {
  const parsed = subagentMessage.safeParse(raw).data;
  if (!parsed) return [];
  // A subagent that is resumed has a new card, and still names the call that first launched it.
  const { parent_tool_use_id: callId, agent_id: agentId } = parsed;
  const item = findLastTool(state, ({ id, task }) => id === callId || (task !== undefined && task.taskId === agentId));
  if (!item?.task) return [];
  return parseEach(contentBlock, parsed.message.content).flatMap((block) => {
    if (block.type !== 'tool_use') return [];
    const call = toolCallOf(block.name, block.input, state.info.cwd);
    return taskEvents(item, { kind: 'called', line: oneLine(`${call.name} ${call.subject}`) });
  });
}

const isWorkflow = ({ run, call }: ToolItem): boolean => run !== undefined || call.name === 'Workflow';

const findLastTool = ({ items }: SessionState, matches: (item: ToolItem) => boolean): ToolItem | undefined =>
  items.findLast((item): item is ToolItem => item.kind === 'tool' && matches(item));

const runEvents = ({ id }: ToolItem, change: RunChange | undefined): SessionEvent[] =>
  change ? [{ type: 'run-changed', id, change }] : [];

const taskEvents = ({ id }: ToolItem, change: TaskChange | undefined): SessionEvent[] =>
  change ? [{ type: 'task-changed', id, change }] : [];

/** Names the agent behind a permission prompt: `review › style` for a workflow's, its description for a subagent. */
export function askerOf(agentId: string, { items }: SessionState): string | undefined {
  const name = items.map((item) => nameIn(item, agentId)).findLast((found) => found !== undefined);
  return name && oneLine(name);
}

function nameIn(item: Item, agentId: string): string | undefined {
  if (item.kind !== 'tool') return undefined;
  if (item.task?.taskId === agentId) return item.task.description;
  const agent = item.run?.agents.find((candidate) => candidate.agentId === agentId);
  return agent && `${item.run?.name} › ${agent.label}`;
}
