import { hasEnded } from '../../../workflow/fold.ts';
import type { Task, TaskChange, TaskFacts } from '../../../workflow/types.ts';
import type { ToolItem } from '../../items.ts';
import type { Launch, TaskMessage } from './messages.ts';
import { newFacts, statusIn } from './news.ts';

const AGENT_TOOLS = ['Agent', 'Task'];
/** An older Claude Code names a background command's file only in what it tells the model. */
const OUTPUT_PATH = /Output is being written to: (\/.+?\.output)/;

export function taskChangeOf(message: TaskMessage, item: ToolItem): TaskChange | undefined {
  if (message.subtype !== 'task_started') return item.task && progressOf(message, item.task);
  const isAgent = message.task_type?.endsWith('_agent') ?? AGENT_TOOLS.includes(item.call.name);
  // A command that is merely slow is announced too, but its own tool call already shows that it runs.
  if (message.skip_transcript || (!isAgent && message.is_backgrounded === false)) return undefined;
  const description = message.description ?? item.call.subject;
  return { kind: 'launched', facts: { kind: isAgent ? 'agent' : 'command', taskId: message.task_id, description } };
}

export function taskLaunchOf(result: Launch, { task, call }: ToolItem, said = ''): TaskChange | undefined {
  const outputFile =
    result.outputFile ?? result.backgroundOutputPath ?? (result.backgroundTaskId && OUTPUT_PATH.exec(said)?.[1]);
  if (task) return outputFile === undefined ? undefined : { kind: 'updated', facts: { outputFile } };
  const taskId = result.backgroundTaskId;
  if (taskId === undefined) return undefined;
  return { kind: 'launched', facts: { kind: 'command', taskId, description: call.subject, outputFile } };
}

function progressOf(message: TaskMessage, task: Task): TaskChange | undefined {
  const reported = statusIn(message);
  const status = reported && hasEnded(reported) ? reported : undefined;
  const facts = newFacts<TaskFacts>(task, {
    tokens: message.usage?.total_tokens,
    toolCalls: message.usage?.tool_uses,
    outputFile: message.output_file,
    // A task that was stopped is summed up by its own description, which says nothing new.
    summary: message.patch?.error ?? (status && status !== 'stopped' ? message.summary : undefined),
  });
  return facts || status ? { kind: 'updated', facts, status } : undefined;
}
