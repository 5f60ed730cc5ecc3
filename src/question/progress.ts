// A user's progress through a question: the cursor, the ticked choices and the steps answered.
import type { Answer, Choice, Step, StepAnswer, TypedRow } from './question.ts';

/** A row that the cursor can stand on. */
export type MenuRow =
  | { readonly kind: 'choice'; readonly choice: Choice }
  | { readonly kind: 'typed'; readonly typed: TypedRow }
  /** Ends a multiple choice. */
  | { readonly kind: 'done' };

/** How far the user has come with a question. */
export interface Progress {
  /** The answers to the steps before this one. */
  readonly answers: Answer;
  readonly cursor: number;
  readonly ticked: readonly string[];
  /** The row whose text is being written. */
  readonly writing?: Choice;
}

/** Either the step goes on, or it has its answer. */
export type StepOutcome = { readonly progress: Progress } | { readonly answer: StepAnswer };

export const menuRows = ({ choices, typed = [], multiple }: Step): MenuRow[] => [
  ...choices.map((choice) => ({ kind: 'choice', choice }) as const),
  ...typed.map((row) => ({ kind: 'typed', typed: row }) as const),
  ...(multiple ? [{ kind: 'done' } as const] : []),
];

export function beginStep({ choices }: Step, answers: Answer = []): Progress {
  const start = choices.find(({ recommended }) => recommended) ?? choices.find(({ struck }) => !struck);
  return { answers, cursor: start ? choices.indexOf(start) : 0, ticked: [] };
}

/** Returns to the step before, as it was left. */
export function reopenStep(step: Step, { answers }: Progress): Progress {
  const keys = answers.at(-1)?.keys ?? [];
  const cursor = step.choices.findIndex(({ key }) => keys.includes(key));
  const ticked = step.choices.filter((row) => isTickable(step, row) && !row.input && keys.includes(row.key));
  return { answers: answers.slice(0, -1), cursor, ticked: ticked.map(({ key }) => key) };
}

/** Whether a choice can be combined with others. Refusing is always an answer by itself. */
export const isTickable = (step: Step, choice: Choice): boolean => step.multiple === true && !choice.verdict;

export function chooseRow(step: Step, progress: Progress, choice: Choice): StepOutcome {
  if (choice.input) return { progress: { ...progress, writing: choice } };
  if (!isTickable(step, choice)) return { answer: { keys: [choice.key] } };
  const others = progress.ticked.filter((key) => key !== choice.key);
  const ticked = others.length < progress.ticked.length ? others : [...others, choice.key];
  return { progress: { ...progress, ticked } };
}

export const finishTicking = (progress: Progress): StepOutcome =>
  progress.ticked.length > 0 ? { answer: { keys: progress.ticked } } : { progress };

export function finishWriting(progress: Progress, choice: Choice, text: string): StepOutcome {
  const keys = [...progress.ticked, choice.key];
  if (text.trim()) return { answer: { keys, text } };
  return choice.input?.required ? { progress } : { answer: { keys } };
}
