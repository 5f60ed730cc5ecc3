// Tool calls as the transcript shows them: a subject and details, from Claude Code's raw input.
import { extname } from 'node:path';
import * as z from 'zod';
import type { Detail } from '../../question/question.ts';
import { oneLine } from '../../text/format.ts';
import type { ToolCall } from '../items.ts';

export type ToolInput = Readonly<Record<string, unknown>>;

/** In order of preference, the fields that say what a call works on. */
const SUBJECT_FIELDS = [
  'command',
  'pattern',
  'file_path',
  'notebook_path',
  'url',
  'query',
  'skill',
  'to',
  'subject',
  'description',
  'path',
  'scriptPath',
  'name',
];

const questionsInput = z.object({ questions: z.array(z.object({ question: z.string() })) });

const META_NAME = /\bmeta\s*=\s*\{[^}]*?\bname["']?\s*:\s*(["'`])(.+?)\1/;

/** A call as a person reads it. Its details leave out no field, because they are what the user approves. */
export function toolCallOf(name: string, input: ToolInput, cwd?: string): ToolCall {
  const { details, shown } = mainDetails(name, input);
  const rest = Object.entries(input).filter(([field, value]) => !shown.includes(field) && value !== undefined);
  const others: Detail[] = rest.length > 0 ? [{ kind: 'text', text: rest.map(fieldLine).join('\n') }] : [];
  const call = { name, subject: subjectOf(input, cwd), details: [...details, ...others] };
  return name === 'Workflow' ? { ...call, input } : call;
}

function subjectOf(input: ToolInput, cwd: string | undefined): string {
  const value =
    workflowNameIn(input.script) ??
    questionsInput.safeParse(input).data?.questions[0]?.question ??
    SUBJECT_FIELDS.map((field) => input[field]).find(isText) ??
    '';
  const isPath = value !== input.command && cwd !== undefined && value.startsWith(`${cwd}/`);
  return oneLine(isPath ? value.slice(cwd.length + 1) : value);
}

/** The name that a workflow's script declares, read without running it. */
export const workflowNameIn = (script: unknown): string | undefined =>
  isText(script) ? META_NAME.exec(script)?.[2] : undefined;

function mainDetails(name: string, input: ToolInput): { details: Detail[]; shown: string[] } {
  const { command, file_path: path, old_string: before, new_string: after, content, script, plan, prompt } = input;
  if (isText(command)) return { details: [{ kind: 'code', text: command, language: 'bash' }], shown: ['command'] };
  if (name === 'Edit' && isText(path) && isText(before) && isText(after)) {
    const shown = ['file_path', 'old_string', 'new_string', ...(input.replace_all === false ? ['replace_all'] : [])];
    return { details: [{ kind: 'diff', path, before, after }], shown };
  }
  if (name === 'Write' && isText(path) && isText(content)) {
    const code: Detail = { kind: 'code', text: content, language: extname(path).slice(1) };
    return { details: [{ kind: 'text', text: path }, code], shown: ['file_path', 'content'] };
  }
  if (isText(script)) return { details: [{ kind: 'code', text: script, language: 'javascript' }], shown: ['script'] };
  if (name === 'SendMessage' && isText(input.message)) {
    // Claude Code repeats the address and the text under other names.
    const shown = ['message', 'summary', 'type', 'recipient', 'recipient_kind', 'content'];
    return { details: [{ kind: 'text', text: input.message }], shown };
  }
  if (isText(plan)) return { details: [{ kind: 'markdown', text: plan }], shown: ['plan', 'planFilePath'] };
  if (isText(prompt)) return { details: [{ kind: 'text', text: prompt }], shown: ['prompt'] };
  return { details: [], shown: [] };
}

const fieldLine = ([field, value]: [string, unknown]): string =>
  `${field}: ${isText(value) ? value : JSON.stringify(value, null, 2)}`;

const isText = (value: unknown): value is string => typeof value === 'string';
