import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../../system/paths.ts';
import type { AgentConversation, AgentEntry, ReadResult, Run, Task, WorkflowAgent } from '../../../workflow/types.ts';
import { conversationFile } from '../files.ts';
import { contentBlock, maybe } from '../stream/messages.ts';
import { toolCallOf } from '../tools.ts';
import { reading, readRecords } from './files.ts';
import { parseEach } from './messages.ts';

const LONGEST_OUTPUT = 2000;
const LONGEST_SUMMARY = 200;
const TAIL_BYTES = 256 * 1024;
/** What Claude Code puts before a workflow agent's prompt, whose lines it then indents. */
const PROMPT_FRAME = /^\[Workflow harness[^\n]*\n/;
/** It may put the user's own message before that, which is not the agent's prompt. */
const USER_REQUEST = '[Workflow harness — user request]';

const content = z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(z.unknown())]);
const turn = z.object({
  type: z.enum(['user', 'assistant']),
  isMeta: maybe(z.boolean()),
  isApiErrorMessage: maybe(z.boolean()),
  message: z.object({ content }),
});

export const agentFile = ({ transcriptDir }: Run, { agentId }: WorkflowAgent): string | undefined =>
  transcriptDir && agentId && join(transcriptDir, fileName(agentId));

/** Claude Code names a foreground subagent's file only when it has ended, and then by a temporary link. */
export function subagentFile(task: Task, env: Environment, conversation: string | null): string | undefined {
  const folder = conversation && conversationFile(env, conversation)?.replace(/\.jsonl$/, '');
  const path = folder && join(folder, 'subagents', fileName(task.taskId));
  return path && existsSync(path) ? path : task.outputFile;
}

const fileName = (agentId: string): string => `agent-${encodeURIComponent(agentId)}.jsonl`;

/** An agent's conversation from a byte of its file on, so that following it live reads only what is new. */
export const readConversation = (path: string | undefined, from: number): Promise<ReadResult<AgentConversation>> =>
  reading('its conversation', path, async (file) => {
    const { records, next } = await readRecords(file, from);
    const turns = parseEach(turn, records);
    const entries = turns.flatMap((record) => entriesOf(record));
    const isForeign = from === 0 && next > 0 && turns.length === 0;
    return isForeign ? undefined : { entries, next };
  });

/** The newest tool call in an agent's conversation, as its row shows it. */
export async function readLastCall(
  path: string | undefined,
  cwd: string,
): Promise<Pick<WorkflowAgent, 'lastTool' | 'lastToolSummary'> | undefined> {
  const found = await reading('its conversation', path, async (file) => {
    const { records } = await readRecords(file, Math.max(0, (await stat(file)).size - TAIL_BYTES));
    const entries = parseEach(turn, records).flatMap((record) => entriesOf(record, cwd));
    return entries.findLast((entry) => entry.kind === 'call');
  });
  if ('problem' in found) return undefined;
  return { lastTool: found.value.name, lastToolSummary: found.value.text.slice(0, LONGEST_SUMMARY) };
}

function entriesOf({ type, isMeta, isApiErrorMessage, message }: z.infer<typeof turn>, cwd?: string): AgentEntry[] {
  if (isMeta) return [];
  return parseEach(contentBlock, message.content).flatMap((block): AgentEntry | [] => {
    switch (block.type) {
      case 'tool_use':
        return { kind: 'call', name: block.name, text: toolCallOf(block.name, block.input, cwd).subject };
      case 'tool_result':
        return { kind: block.is_error ? 'error' : 'output', text: outputOf(block.content) };
      case 'text':
        if (type === 'user')
          return block.text.startsWith(USER_REQUEST) ? [] : { kind: 'prompt', text: unframe(block.text) };
        return { kind: isApiErrorMessage ? 'failure' : 'text', text: block.text };
      default:
        return [];
    }
  });
}

function outputOf(parts: string | readonly { readonly text?: string }[] = ''): string {
  const whole = typeof parts === 'string' ? parts : parts.flatMap(({ text }) => text ?? []).join('\n');
  return whole.length > LONGEST_OUTPUT ? `${whole.slice(0, LONGEST_OUTPUT)}…` : whole;
}

const unframe = (prompt: string): string =>
  PROMPT_FRAME.test(prompt) ? prompt.replace(PROMPT_FRAME, '').replace(/^ {2}/gm, '') : prompt;
