// The file holds none of the stream's `task_*` messages. These are rebuilt from what it does hold.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import type { Run } from '../../../workflow/types.ts';
import { type MessageOf, maybe } from '../stream/messages.ts';
import type { TaskMessage } from '../tasks/messages.ts';
import { sharedReportPath } from '../tasks/results.ts';
import { inTag } from './prompts.ts';

const text = maybe(z.string());
const count = maybe(z.number());

const keptRun = z.object({
  taskId: z.string(),
  status: z.string(),
  error: text,
  durationMs: count,
  totalTokens: count,
  workflowProgress: maybe(z.array(z.unknown())),
});

const subagentResult = z.object({ agentId: z.string(), status: text, totalTokens: count, totalToolUseCount: count });

/** How a run ended, with its final tree, unless a later launch has written over that. */
export async function endOfRun(run: Run): Promise<{ message: TaskMessage; at: number } | undefined> {
  const json = await readFile(sharedReportPath(run) ?? '', 'utf8').catch(() => '');
  const kept = keptRun.safeParse(parseJson(json)).data;
  if (kept?.taskId !== run.taskId) return undefined;
  const message: TaskMessage = {
    subtype: 'task_notification',
    task_id: kept.taskId,
    status: kept.status,
    summary: kept.error,
    usage: { total_tokens: kept.totalTokens },
    workflow_progress: kept.workflowProgress,
  };
  return { message, at: run.startedAt + (kept.durationMs ?? 0) };
}

export function subagentMessages({ tool_use_result }: MessageOf<'user'>, tool_use_id: string): TaskMessage[] {
  const result = subagentResult.safeParse(tool_use_result).data;
  if (!result) return [];
  const { agentId: task_id, status, totalTokens: total_tokens, totalToolUseCount: tool_uses } = result;
  const started: TaskMessage = { subtype: 'task_started', task_id, tool_use_id };
  const ended: TaskMessage = { subtype: 'task_notification', task_id, status, usage: { total_tokens, tool_uses } };
  return status === 'completed' ? [started, ended] : [started];
}

export const notificationIn = (prompt: string): TaskMessage | undefined =>
  prompt.startsWith('<task-notification>') && inTag('status', prompt)
    ? {
        subtype: 'task_notification',
        task_id: inTag('task-id', prompt),
        status: inTag('status', prompt),
        summary: inTag('summary', prompt),
        output_file: inTag('output-file', prompt),
      }
    : undefined;
