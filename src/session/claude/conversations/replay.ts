// Turns entries into events. A file has none of the stream's `task_*` messages, so those are rebuilt from what it has.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { inSlices } from '../../../system/time-slices.ts';
import { oneLine } from '../../../text/format.ts';
import { parseJson } from '../../../text/json.ts';
import { hasEnded } from '../../../workflow/run.ts';
import type { Run, RunChange } from '../../../workflow/types.ts';
import type { ImportTarget, RunFinder } from '../../conversations.ts';
import type { SessionEvent } from '../../events.ts';
import type { SessionState } from '../../state.ts';
import { logUnreadable } from '../files.ts';
import { type MessageOf, maybe } from '../stream/messages.ts';
import { translateAssistant, translateUser } from '../stream/translate-content.ts';
import { sharedReportPath } from '../tasks/files.ts';
import type { TaskMessage } from '../tasks/messages.ts';
import { translateTask } from '../tasks/translate.ts';
import { type Entry, inTag, isCompactCommand, messageOf, type Prompt } from './entries.ts';

const text = maybe(z.string());
const count = maybe(z.number());

const savedRun = z.object({
  taskId: z.string(),
  status: z.string(),
  error: text,
  durationMs: count,
  totalTokens: count,
  workflowProgress: maybe(z.array(z.unknown())),
});

const subagentResult = z.object({ agentId: z.string(), status: text, totalTokens: count, totalToolUseCount: count });

/** Records entries as the events that they would have been, had Mullion been listening. */
export async function replay(entries: readonly Entry[], target: ImportTarget, findRun?: RunFinder): Promise<void> {
  const shown = await inShownOrder(entries);
  await inSlices(shown, (entry, index) => {
    const next = shown[index + 1]?.body;
    for (const event of eventsOf(entry, next?.kind === 'prompt' ? next : undefined, target.state))
      target.record(event, entry.at);
    return entry.body.kind === 'results' && replayLaunch(entry.body.message, entry.at, target, findRun);
  });
  const last = entries.at(-1);
  if (last) target.record({ type: 'caught-up', entry: last.uuid }, last.at);
}

/** The entries that show. A `/compact` is written after the compaction that it asked for, and is put back before it. */
async function inShownOrder(entries: readonly Entry[]): Promise<Entry[]> {
  const shown: Entry[] = [];
  await inSlices(entries, (entry) => {
    if (shown.at(-1)?.body.kind === 'compacted' && isCompactCommand(entry)) shown.splice(-1, 0, entry);
    else if (entry.body.kind !== 'hidden') shown.push(entry);
  });
  return shown;
}

function eventsOf({ uuid: entry, body }: Entry, next: Prompt | undefined, state: SessionState): SessionEvent[] {
  switch (body.kind) {
    case 'prompt': {
      const message = messageOf(body, next);
      return message ? [{ type: 'message-imported', message, entry }] : untypedEvents(body, state);
    }
    case 'assistant':
      return translateAssistant(body.message, state);
    case 'results':
      return translateUser(body.message, state);
    case 'error':
      return [{ type: 'noticed', tone: 'error', text: body.text }];
    case 'compacted':
      return [{ type: 'compacted', tokens: body.tokens, entry }];
    case 'hidden':
      return [];
  }
}

/** The events of a prompt that is no message: a notification, an interruption or a command's output. */
function untypedEvents({ text, isFromUser }: Prompt, state: SessionState): SessionEvent[] {
  const notification = notificationIn(text);
  if (notification) return taskEvents(notification, state);
  if (text.startsWith('[Request interrupted')) return [{ type: 'noticed', tone: 'info', text: 'Interrupted' }];
  if (!isFromUser) return [{ type: 'noticed', tone: 'info', text: oneLine(text.replace(/<\/?[\w-]+>/g, ' ')) }];
  // Compaction has a notice of its own.
  if (text.includes('Compacted (ctrl+o')) return [];
  return translateUser({ type: 'user', message: { content: text } }, state);
}

/** Adds the workflow, subagent or background command that a tool call set going. */
async function replayLaunch(
  result: MessageOf<'user'>,
  at: number,
  target: ImportTarget,
  findRun?: RunFinder,
): Promise<void> {
  const [block] = result.message.content;
  if (typeof block !== 'object' || block.type !== 'tool_result' || !result.tool_use_result) return;
  const record = (events: readonly SessionEvent[], when = at): void => {
    for (const event of events) target.record(event, when);
  };
  for (const message of subagentMessages(result, block.tool_use_id)) record(taskEvents(message, target.state));
  record(translateTask(result, target.state));
  const item = target.state.items.findLast(({ id }) => id === block.tool_use_id);
  if (item?.kind !== 'tool' || !item.run) return;
  const end = await endOfRun(item.run);
  if (end) return record(taskEvents(end.message, target.state), end.at);
  const stored = await findRun?.(item.run);
  if (stored) record([{ type: 'run-changed', id: item.id, change: endingOf(stored) }], stored.haltedAt ?? Date.now());
}

/** The change that ends a run as it was stored. One that is still going in another session is stopped in this one. */
const endingOf = ({ status, agents, phases, tokens, error, description, outputFile }: Run): RunChange => ({
  kind: 'ended',
  status: hasEnded(status) ? status : 'stopped',
  facts: { phases, tokens, error, description, outputFile },
  agents,
});

const taskEvents = (message: TaskMessage, state: SessionState): SessionEvent[] =>
  translateTask({ type: 'system', ...message }, state);

/** How a run ended, with its final tree, unless a later launch has written over that. */
async function endOfRun(run: Run): Promise<{ message: TaskMessage; at: number } | undefined> {
  const path = sharedReportPath(run);
  const json = path && (await readFile(path, 'utf8').catch((error) => logUnreadable(path, error)));
  const saved = savedRun.safeParse(parseJson(json ?? '')).data;
  if (saved?.taskId !== run.taskId) return undefined;
  const message: TaskMessage = {
    subtype: 'task_notification',
    task_id: saved.taskId,
    status: saved.status,
    summary: saved.error,
    usage: { total_tokens: saved.totalTokens },
    workflow_progress: saved.workflowProgress,
  };
  return { message, at: run.startedAt + (saved.durationMs ?? 0) };
}

function subagentMessages({ tool_use_result }: MessageOf<'user'>, tool_use_id: string): TaskMessage[] {
  const result = subagentResult.safeParse(tool_use_result).data;
  if (!result) return [];
  const { agentId: task_id, status, totalTokens: total_tokens, totalToolUseCount: tool_uses } = result;
  const started: TaskMessage = { subtype: 'task_started', task_id, tool_use_id };
  const ended: TaskMessage = { subtype: 'task_notification', task_id, status, usage: { total_tokens, tool_uses } };
  return status === 'completed' ? [started, ended] : [started];
}

const notificationIn = (prompt: string): TaskMessage | undefined =>
  prompt.startsWith('<task-notification>') && inTag('status', prompt)
    ? {
        subtype: 'task_notification',
        task_id: inTag('task-id', prompt),
        status: inTag('status', prompt),
        summary: inTag('summary', prompt),
        output_file: inTag('output-file', prompt),
      }
    : undefined;
