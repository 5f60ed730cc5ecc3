// Works out how a `task_*` message or a tool's result changes a run or a task.
import { isDeepStrictEqual } from 'node:util';
import { agentChanges, mergeAgents } from '../../../workflow/agents.ts';
import { hasEnded } from '../../../workflow/run.ts';
import type { Run, RunChange, RunFacts, RunStatus, Task, TaskChange, TaskFacts } from '../../../workflow/types.ts';
import type { ToolItem } from '../../items.ts';
import { workflowNameIn } from '../tools.ts';
import type { Launch, TaskMessage } from './messages.ts';
import { readTree } from './tree.ts';

export function runChangeOf(message: TaskMessage, item: ToolItem): RunChange | undefined {
  if (message.subtype !== 'task_started') return item.run && runProgressOf(message, item.run);
  const { task_id, workflow_name: name, description, prompt: script } = message;
  return launch(item, task_id, { name, description, script });
}

export function runLaunchOf(result: Launch, item: ToolItem): RunChange | undefined {
  const { taskId = item.run?.taskId, workflowName: name, runId, scriptPath, transcriptDir } = result;
  return taskId === undefined ? undefined : launch(item, taskId, { name, runId, scriptPath, transcriptDir });
}

/** A run's launch, which both `task_started` and the tool's result announce. The later one only adds what it knows. */
function launch({ run, call }: ToolItem, taskId: string, reported: Partial<RunFacts>): RunChange | undefined {
  if (run) {
    const facts = changedFields<RunFacts>(run, reported);
    return facts && { kind: 'updated', facts };
  }
  const script = reported.script ?? (typeof call.input?.script === 'string' ? call.input.script : undefined);
  const name = workflowNameIn(script) ?? 'workflow';
  const guessed: RunFacts = { taskId, name, script, args: call.input?.args, phases: [], tokens: 0 };
  return { kind: 'launched', facts: { ...guessed, ...changedFields(guessed, reported) } };
}

function runProgressOf(message: TaskMessage, run: Run): RunChange | undefined {
  const tree = readTree(message, run);
  const changes = agentChanges(run.agents, tree.agents);
  const agents = mergeAgents(run.agents, changes);
  const status = statusIn(message);
  const facts = changedFields<RunFacts>(run, {
    phases: tree.phases,
    // Rows lag the run's own total, but not every message carries that.
    tokens: Math.max(
      run.tokens,
      message.usage?.total_tokens ?? agents.reduce((sum, { tokens = 0 }) => sum + tokens, 0),
    ),
    outputFile: message.output_file,
    error: message.patch?.error ?? run.error ?? (status === 'failed' ? message.summary : undefined),
  });
  if (message.subtype === 'task_notification' && status && hasEnded(status))
    return { kind: 'ended', status, facts, agents };
  if (!facts && !status && changes.length === 0) return undefined;
  return { kind: 'updated', status, facts, agents: changes };
}

const AGENT_TOOLS = ['Agent', 'Task'];
/** A background command's file, which an older Claude Code names only in what it tells the model. */
const OUTPUT_PATH = /Output is being written to: (\/.+?\.output)/;

export function taskChangeOf(message: TaskMessage, item: ToolItem): TaskChange | undefined {
  if (message.subtype !== 'task_started') return item.task && taskProgressOf(message, item.task);
  const isAgent = message.task_type?.endsWith('_agent') ?? AGENT_TOOLS.includes(item.call.name);
  // A command that is merely slow is announced too, but its own tool call already shows that it runs.
  if (message.skip_transcript || (!isAgent && message.is_backgrounded === false)) return undefined;
  const description = message.description ?? item.call.subject;
  return { kind: 'launched', facts: { kind: isAgent ? 'agent' : 'command', taskId: message.task_id, description } };
}

export function taskLaunchOf(result: Launch, { task, call }: ToolItem, resultText = ''): TaskChange | undefined {
  const outputFile =
    result.outputFile ?? result.backgroundOutputPath ?? (result.backgroundTaskId && OUTPUT_PATH.exec(resultText)?.[1]);
  if (task) return outputFile === undefined ? undefined : { kind: 'updated', facts: { outputFile } };
  const taskId = result.backgroundTaskId;
  if (taskId === undefined) return undefined;
  return { kind: 'launched', facts: { kind: 'command', taskId, description: call.subject, outputFile } };
}

function taskProgressOf(message: TaskMessage, task: Task): TaskChange | undefined {
  const reported = statusIn(message);
  const status = reported && hasEnded(reported) ? reported : undefined;
  const facts = changedFields<TaskFacts>(task, {
    tokens: message.usage?.total_tokens,
    toolCalls: message.usage?.tool_uses,
    outputFile: message.output_file,
    // A task that was stopped is summed up by its own description, which says nothing new.
    summary: message.patch?.error ?? (status && status !== 'stopped' ? message.summary : undefined),
  });
  return facts || status ? { kind: 'updated', facts, status } : undefined;
}

const STATUSES = new Map<string | undefined, RunStatus>([
  ['running', 'running'],
  ['paused', 'paused'],
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['killed', 'stopped'],
  ['stopped', 'stopped'],
]);

/** The status that a message reports. A notification ends its task whatever word it uses, unless it is about a pause. */
function statusIn({ subtype, status, patch, reason }: TaskMessage): RunStatus | undefined {
  if (subtype !== 'task_notification') return STATUSES.get(patch?.status);
  return reason === 'paused' ? 'paused' : (STATUSES.get(status) ?? 'stopped');
}

/** The reported facts that differ from the known ones, or nothing when none does. */
function changedFields<Facts extends object>(known: Facts, reported: Partial<Facts>): Partial<Facts> | undefined {
  const changed = Object.entries(reported).filter(
    ([field, value]) => value !== undefined && value !== '' && !isDeepStrictEqual(value, known[field as keyof Facts]),
  );
  return changed.length > 0 ? (Object.fromEntries(changed) as Partial<Facts>) : undefined;
}
