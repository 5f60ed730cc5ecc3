// Reads the files of runs, subagents and background commands. Claude Code promises neither that they stay nor what is
// in them, so every reader can say why it has nothing.
import { createReadStream, existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import * as z from 'zod';
import { errorText } from '../../../text/format.ts';
import { parseJson } from '../../../text/json.ts';
import type {
  AgentConversation,
  AgentEntry,
  ReadResult,
  Run,
  RunReport,
  Task,
  WorkflowAgent,
} from '../../../workflow/types.ts';
import type { Conversation, LastCall, RunFiles, TaskFiles } from '../../conversations.ts';
import { blocksOf, parseLines, parseRawEntry, type RawEntry } from '../conversations/parser.ts';
import { contentBlock, maybe } from '../stream/messages.ts';
import { toolCallOf } from '../tools.ts';
import { parseEach } from './messages.ts';

const LONGEST_OUTPUT = 2000;
const LONGEST_SUMMARY = 200;
const TAIL_BYTES = 256 * 1024;
/** What Claude Code puts before a workflow agent's prompt, whose lines it then indents. */
const PROMPT_FRAME = /^\[Workflow harness[^\n]*\n/;
/** It may put the user's own message before that, which is not the agent's prompt. */
const USER_REQUEST = '[Workflow harness — user request]';

const REPORT = 'its result and log';

const reportFile = z.object({ taskId: maybe(z.string()), result: z.unknown().optional(), logs: z.array(z.string()) });
const resultRecord = z.object({ type: z.literal('result'), agentId: z.string(), result: z.unknown() });

export const runFiles: RunFiles = {
  belongsTo,
  readReport,
  readConversation: (run, agent, from) => readConversation(agentFile(run, agent), from),
  readResult,
  readLastCall: (run, agent, cwd) => readLastCall(agentFile(run, agent), cwd),
};

export const taskFiles: TaskFiles = {
  readConversation: (task, parent, from) => readConversation(subagentFile(task, parent), from),
  readOutput,
};

const agentFile = ({ transcriptDir }: Run, { agentId }: WorkflowAgent): string | undefined =>
  transcriptDir && agentId && join(transcriptDir, fileName(agentId));

/** A subagent's file. Claude Code names a foreground one's only when it has ended, and then by a temporary link. */
function subagentFile(task: Task, parent: Conversation | undefined): string | undefined {
  const path = parent && join(parent.path.replace(/\.jsonl$/, ''), 'subagents', fileName(task.taskId));
  return path && existsSync(path) ? path : task.outputFile;
}

const fileName = (agentId: string): string => `agent-${encodeURIComponent(agentId)}.jsonl`;

/** An agent's conversation from a byte of its file on, so that following it live reads only what is new. */
const readConversation = (path: string | undefined, from: number): Promise<ReadResult<AgentConversation>> =>
  tryRead('its conversation', path, async (file) => {
    const { lines, next } = await readWholeLines(file, from);
    const turns = turnsIn(lines);
    const entries = turns.flatMap((turn) => entriesOf(turn));
    const isUnknownFormat = from === 0 && next > 0 && turns.length === 0;
    return isUnknownFormat ? undefined : { entries, next };
  });

/** The newest tool call in an agent's conversation, as its row shows it. */
async function readLastCall(path: string | undefined, cwd: string): Promise<LastCall | undefined> {
  const found = await tryRead('its conversation', path, async (file) => {
    const { lines } = await readWholeLines(file, Math.max(0, (await stat(file)).size - TAIL_BYTES));
    const entries = turnsIn(lines).flatMap((turn) => entriesOf(turn, cwd));
    return entries.findLast((entry) => entry.kind === 'call');
  });
  if ('problem' in found) return undefined;
  return { lastTool: found.value.name, lastToolSummary: found.value.text.slice(0, LONGEST_SUMMARY) };
}

const turnsIn = (lines: readonly string[]): RawEntry[] =>
  parseLines(lines, parseRawEntry).filter(({ type, message }) => message && (type === 'user' || type === 'assistant'));

function entriesOf({ type, isMeta, isApiErrorMessage, message }: RawEntry, cwd?: string): AgentEntry[] {
  if (isMeta || !message) return [];
  return parseEach(contentBlock, blocksOf(message.content)).flatMap((block): AgentEntry | [] => {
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

/** A run's report. All its launches share one file, and each that was not stopped has a temporary one as well. */
async function readReport(run: Run): Promise<ReadResult<RunReport>> {
  const read = (path: string | undefined) =>
    tryRead(REPORT, path, async (file) => reportFile.safeParse(parseJson(await readFile(file, 'utf8'))).data);
  const [shared, own] = await Promise.all([read(sharedReportPath(run)), read(run.outputFile)]);
  const found = [shared, own].find((file) => 'value' in file && (file.value.taskId ?? run.taskId) === run.taskId);
  if (found && 'value' in found) return { value: { result: resultText(found.value.result), logs: found.value.logs } };
  return 'problem' in shared ? shared : { problem: `Claude Code keeps ${REPORT} only for another launch of this run.` };
}

/** The report that a resume writes over. `transcriptDir` is `subagents/workflows/<runId>` in the conversation's folder. */
export const sharedReportPath = ({ transcriptDir, runId }: Run): string | undefined =>
  transcriptDir && runId && join(transcriptDir, '../../../workflows', `${encodeURIComponent(runId)}.json`);

/** A resume looks for finished work only in the present conversation's folder, which a fork, a rewind and `/clear` change. */
function belongsTo({ transcriptDir }: Run, conversation: string | null): boolean {
  return transcriptDir === undefined || basename(join(transcriptDir, '../../..')) === conversation;
}

function readResult({ transcriptDir }: Run, { agentId }: WorkflowAgent): Promise<ReadResult<string>> {
  return tryRead('its whole result', transcriptDir && join(transcriptDir, 'journal.jsonl'), async (file) => {
    const records = (await readWholeLines(file)).lines.map((line) => parseJson(line));
    const record = parseEach(resultRecord, records).findLast((each) => each.agentId === agentId);
    return record && (resultText(record.result) ?? '');
  });
}

function readOutput({ outputFile }: Task, bytes: number): Promise<ReadResult<string>> {
  return tryRead('its output', outputFile, async (file) => {
    const { size } = await stat(file);
    const start = Math.max(0, size - bytes);
    return (start > 0 ? '…' : '') + (await text(createReadStream(file, { start, end: size })));
  });
}

function resultText(result: unknown): string | null {
  if (result === undefined || result === null) return null;
  return typeof result === 'string' ? result : JSON.stringify(result, null, 2);
}

/** Reads a file, or says to the user why `what` can't be had. */
async function tryRead<Value>(
  what: string,
  path: string | undefined,
  read: (path: string) => Promise<Value | undefined>,
): Promise<ReadResult<Value>> {
  if (!path) return { problem: `Claude Code has not said where it keeps ${what}.` };
  try {
    const value = await read(path);
    return value === undefined ? { problem: `Claude Code's file does not hold ${what} in a known form.` } : { value };
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    return { problem: isMissing ? `Claude Code has no file with ${what}.` : `Can't read ${what}: ${errorText(error)}` };
  }
}

/** The whole lines of a JSONL file from a byte on, and the byte to go on from once more has been written. */
async function readWholeLines(path: string, from = 0): Promise<{ lines: string[]; next: number }> {
  const bytes = await buffer(createReadStream(path, { start: from }));
  const length = bytes.lastIndexOf('\n') + 1;
  return { lines: bytes.toString('utf8', 0, length).split('\n'), next: from + length };
}
