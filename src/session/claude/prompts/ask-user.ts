// The prompt for `AskUserQuestion`, Claude's multiple-choice questions.
import * as z from 'zod';
import type { Choice, Step, StepAnswer } from '../../../question/question.ts';
import { oneLine } from '../../../text/format.ts';
import type { ToolInput } from '../tools.ts';
import type { Prompt } from './permission.ts';

const option = z.object({ label: z.string(), description: z.string().optional(), preview: z.string().optional() });
const questionSchema = z.object({
  question: z.string(),
  options: z.array(option),
  multiSelect: z.boolean().optional(),
});
const inputSchema = z.object({ questions: z.array(questionSchema).min(1) });

type ToolQuestion = z.infer<typeof questionSchema>;

const OTHER: Choice = {
  key: 'o',
  word: 'other',
  head: 'Something else',
  input: { prompt: 'Your answer', required: true },
};
const DECLINE: Choice = { key: 's', word: 'skip', head: 'Skip this question', verdict: 'deny' };

/** The `AskUserQuestion` tool. Nothing for an input of another shape, which is then shown as it is. */
export function askUserPrompt(input: ToolInput): Prompt | undefined {
  const questions = inputSchema.safeParse(input).data?.questions;
  if (!questions) return undefined;
  return {
    question: { kind: 'question', summary: oneLine(`asks: ${questions[0]?.question}`), steps: questions.map(stepOf) },
    decide: (answer) => {
      const given = questions
        .map((each, index) => [each.question, answerText(each, answer[index])])
        .filter(([, text]) => text);
      if (given.length === 0) return { behavior: 'deny', message: 'The user chose not to answer.' };
      return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(given) } };
    },
  };
}

function stepOf({ question, options, multiSelect }: ToolQuestion): Step {
  const choices = options.map(({ label, description, preview }, index) => ({
    key: String(index + 1),
    head: label,
    tail: description,
    detail: preview,
  }));
  return { title: question, multiple: multiSelect, choices: [...choices, OTHER, DECLINE] };
}

function answerText({ options }: ToolQuestion, answer: StepAnswer | undefined): string {
  const parts = answer?.keys.map((key) => (key === OTHER.key ? answer.text : options[Number(key) - 1]?.label));
  return parts?.filter(Boolean).join(', ') ?? '';
}
