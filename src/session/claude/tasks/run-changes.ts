import { mergeAgents, newsOf } from '../../../workflow/agents.ts';
import { hasEnded } from '../../../workflow/fold.ts';
import type { Run, RunChange, RunFacts } from '../../../workflow/types.ts';
import type { ToolItem } from '../../items.ts';
import { workflowNameIn } from '../tools.ts';
import type { Launch, TaskMessage } from './messages.ts';
import { newFacts, statusIn } from './news.ts';
import { readTree } from './tree.ts';

export function runChangeOf(message: TaskMessage, item: ToolItem): RunChange | undefined {
  if (message.subtype !== 'task_started') return item.run && progressOf(message, item.run);
  const { task_id, workflow_name: name, description, prompt: script } = message;
  return launch(item, task_id, { name, description, script });
}

export function runLaunchOf(result: Launch, item: ToolItem): RunChange | undefined {
  const { taskId = item.run?.taskId, workflowName: name, runId, scriptPath, transcriptDir } = result;
  return taskId === undefined ? undefined : launch(item, taskId, { name, runId, scriptPath, transcriptDir });
}

/** Both `task_started` and the tool's result announce a run. The first makes it, and the second adds what it knows. */
function launch({ run, call }: ToolItem, taskId: string, reported: Partial<RunFacts>): RunChange | undefined {
  if (run) {
    const facts = newFacts<RunFacts>(run, reported);
    return facts && { kind: 'updated', facts };
  }
  const script = reported.script ?? (typeof call.input?.script === 'string' ? call.input.script : undefined);
  const name = workflowNameIn(script) ?? 'workflow';
  const guessed: RunFacts = { taskId, name, script, args: call.input?.args, phases: [], tokens: 0 };
  return { kind: 'launched', facts: { ...guessed, ...newFacts(guessed, reported) } };
}

function progressOf(message: TaskMessage, run: Run): RunChange | undefined {
  const tree = readTree(message, run);
  const changes = newsOf(run.agents, tree.agents);
  const agents = mergeAgents(run.agents, changes);
  const status = statusIn(message);
  const facts = newFacts<RunFacts>(run, {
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
