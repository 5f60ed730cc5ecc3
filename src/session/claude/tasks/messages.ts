// The schemas of what Claude Code's stream says about runs and tasks.
import * as z from 'zod';
import { maybe } from '../stream/messages.ts';

const text = maybe(z.string());
const count = maybe(z.number());
const flag = maybe(z.boolean());
const list = maybe(z.array(z.unknown()));

/** The four `task_*` messages, which share most of their fields. Only `task_id` is on all of them. */
export const taskMessage = z.object({
  subtype: z.enum(['task_started', 'task_progress', 'task_updated', 'task_notification']),
  task_id: z.string(),
  tool_use_id: text,
  task_type: text,
  workflow_name: text,
  description: text,
  prompt: text,
  is_backgrounded: flag,
  skip_transcript: flag,
  status: text,
  reason: text,
  summary: text,
  output_file: text,
  last_tool_name: text,
  patch: maybe(z.object({ status: text, error: text })),
  usage: maybe(z.object({ total_tokens: count, tool_uses: count })),
  workflow_progress: list,
  workflow_agent_tool_calls: list,
});
export type TaskMessage = z.infer<typeof taskMessage>;

/** The result of a tool call that left something running. */
export const launchResult = z.object({
  message: z.object({ content: z.tuple([z.object({ tool_use_id: z.string(), content: text })], z.unknown()) }),
  tool_use_result: z.object({
    taskId: text,
    workflowName: text,
    runId: text,
    scriptPath: text,
    transcriptDir: text,
    outputFile: text,
    backgroundTaskId: text,
    backgroundOutputPath: text,
  }),
});
export type Launch = z.infer<typeof launchResult>['tool_use_result'];

export const subagentMessage = z.object({
  parent_tool_use_id: z.string(),
  agent_id: text,
  message: z.object({ content: z.array(z.unknown()) }),
});

/** The entries of a list that have the schema's shape. */
export const parseEach = <Schema extends z.ZodType>(
  schema: Schema,
  entries: readonly unknown[] = [],
): z.infer<Schema>[] =>
  entries.flatMap((entry) => {
    const parsed = schema.safeParse(entry);
    return parsed.success ? [parsed.data] : [];
  });
