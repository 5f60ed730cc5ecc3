// MCP elicitation: a server's form or address, as questions.
import type { ElicitationRequest, ElicitationResult } from '@anthropic-ai/claude-agent-sdk';
import * as z from 'zod';
import type { Ask, Choice, Step, StepAnswer } from '../../../question/question.ts';
import { oneLine } from '../../../text/format.ts';

const titled = z.array(z.object({ const: z.string(), title: z.string() }));
const listing = z.object({ enum: z.array(z.string()).optional(), oneOf: titled.optional(), anyOf: titled.optional() });
const fieldSchema = listing.extend({
  type: z.string().optional(),
  title: z.string().optional(),
  description: z.string().optional(),
  items: listing.optional(),
});
const formSchema = z.object({
  properties: z.record(z.string(), fieldSchema),
  required: z.array(z.string()).default([]),
});

type Field = z.infer<typeof fieldSchema>;
type Value = string | number | boolean | string[];

const DECLINE: Choice = { key: 'n', word: 'no', head: 'Decline', verdict: 'deny' };
const LEAVE_OUT: Choice = { key: 's', word: 'skip', head: 'Leave it out' };

/** An MCP server's request for input: first whether to answer at all, then each field of its form. */
export async function elicit(request: ElicitationRequest, ask: Ask, signal: AbortSignal): Promise<ElicitationResult> {
  const form = formSchema.safeParse(request.requestedSchema).data;
  const fields = Object.entries(form?.properties ?? {});
  const question = {
    kind: 'input',
    summary: oneLine(`is asked by ${request.serverName}: ${request.message}`),
    asker: request.serverName,
  } as const;
  const accept: Choice = {
    key: 'y',
    word: 'yes',
    head: request.url ? 'I have opened that address' : fields.length > 0 ? 'Answer' : 'Accept',
    verdict: 'allow',
  };
  const opening: Step = {
    title: request.message,
    details: [request.title, request.description, request.url].flatMap((text) => (text ? { kind: 'text', text } : [])),
    choices: [accept, DECLINE],
  };
  const consent = await ask({ ...question, steps: [opening] }, signal);
  if (consent?.[0]?.keys[0] !== accept.key) return { action: consent ? 'decline' : 'cancel' };
  if (fields.length === 0) return { action: 'accept', ...(!request.url && { content: {} }) };

  const steps = fields.map(([name, field]) => stepOf(name, field, form?.required.includes(name) === true));
  for (let statement: string | undefined; ; ) {
    const answer = await ask({ ...question, steps: steps.map((step) => ({ ...step, statement })) }, signal);
    if (!answer) return { action: 'cancel' };
    const entries = fields.flatMap(([name, field], index) =>
      givenValue(field, answer[index]).map((value) => [name, value] as const),
    );
    const [notNumber] = entries.find(([, value]) => Number.isNaN(value)) ?? [];
    if (notNumber === undefined) return { action: 'accept', content: Object.fromEntries(entries) };
    statement = `${notNumber} has to be a number.`;
  }
}

function optionsOf(field: Field): { value: string | boolean; label: string }[] {
  if (field.type === 'boolean')
    return [
      { value: true, label: 'Yes' },
      { value: false, label: 'No' },
    ];
  const { enum: values = [], oneOf, anyOf } = field.items ?? field;
  return (
    (oneOf ?? anyOf)?.map((option) => ({ value: option.const, label: option.title })) ??
    values.map((value) => ({ value, label: value }))
  );
}

function stepOf(name: string, field: Field, isRequired: boolean): Step {
  const options = optionsOf(field).map(({ label }, index): Choice => ({ key: String(index + 1), head: label }));
  const typed: Choice = {
    key: 't',
    word: 'type',
    head: 'Type it',
    input: { prompt: field.type ?? 'text', required: true },
  };
  return {
    title: [field.title ?? name, field.description].filter(Boolean).join(': '),
    multiple: field.type === 'array',
    choices: [...(options.length > 0 ? options : [typed]), ...(isRequired ? [] : [LEAVE_OUT])],
  };
}

/** The value of a field as a list of one, or of none for a field that is left out. */
function givenValue(field: Field, answer: StepAnswer | undefined): Value[] {
  if (!answer || answer.keys.includes(LEAVE_OUT.key)) return [];
  const chosen = answer.keys.flatMap((key) => optionsOf(field)[Number(key) - 1]?.value ?? []);
  if (field.type === 'array') return [chosen.map(String)];
  if (chosen.length > 0) return chosen;
  return [field.type === 'number' || field.type === 'integer' ? Number(answer.text) : (answer.text ?? '')];
}
