// Validating an answer to a question, and parsing one from the command line.
import { Refusal } from '../system/refusal.ts';
import { oneLine, plural } from '../text/format.ts';
import type { Answer, Choice, Question, Step, StepAnswer } from './question.ts';

export type Verdict = NonNullable<Choice['verdict']>;

/** Refuses an answer that the question's own rows could not have given. */
export function checkAnswer({ steps }: Question, answer: Answer): void {
  if (answer.length !== steps.length) throw wrongCount(steps, answer.length);
  for (const [index, step] of steps.entries()) checkStep(step, answer[index] ?? { keys: [] });
}

/**
 * Reads an answer from the command line. A row is named by its key, its word, its head, `allow` or `deny`, and several
 * rows are joined with commas. A lone step takes a text after its row; several steps take one word each.
 */
export function parseAnswer(question: Question, words: readonly string[]): Answer {
  const { steps } = question;
  if (steps.length > 1 && words.length !== steps.length) throw wrongCount(steps, words.length);
  const answer = steps.map((step, index) =>
    parseStep(question, step, steps.length > 1 ? words.slice(index, index + 1) : words),
  );
  checkAnswer(question, answer);
  return answer;
}

/** What a bare `allow` or `deny` answers, or nothing for a question that asks for more than that. */
export function verdictAnswer({ steps }: Question, verdict: Verdict): Answer | undefined {
  const keys = steps.flatMap((step) => step.choices.find((choice) => choice.verdict === verdict)?.key ?? []);
  return keys.length === steps.length ? keys.map((key) => ({ keys: [key] })) : undefined;
}

export const chosenRows = (step: Step, { keys }: StepAnswer): Choice[] =>
  step.choices.filter(({ key }) => keys.includes(key));

/** A row's name as an answer. */
export const answerWord = (choice: Choice): string => choice.word ?? choice.key;

/** `y/yes`, or the key alone. */
export const rowName = ({ key, word }: Choice): string => (word && word !== key ? `${key}/${word}` : key);

function checkStep(step: Step, answer: StepAnswer): void {
  const chosen = chosenRows(step, answer);
  if (chosen.length === 0 || chosen.length !== answer.keys.length) throw noSuchRow(step, answer.keys.join(','));
  if (chosen.length > 1 && !step.multiple) throw new Refusal(`"${oneLine(step.title)}" takes one row only.`);
  if (answer.amended !== undefined && !(step.isAmendable && answer.amended.trim()))
    throw new Refusal(`"${oneLine(step.title)}" can't be edited to that.`);
  const withText = chosen.find(({ input }) => input);
  if (answer.text && !withText) throw new Refusal(`"${chosen[0]?.head}" takes no text.`);
  if (withText?.input?.required && !answer.text?.trim()) throw new Refusal(`"${withText.head}" needs a text.`);
}

function parseStep(question: Question, step: Step, words: readonly string[]): StepAnswer {
  const whole = words.join(' ');
  const named = findRows(step, whole);
  if (named) return { keys: named };

  const [first = '', ...rest] = words;
  const leading = findRow(step, first);
  if (leading?.input) return { keys: [leading.key], text: rest.join(' ') };

  // Only Claude's own questions take any words as an answer: elsewhere a slip of the hand must not decide anything.
  const free = question.kind === 'question' && !isVerdict(whole) && step.choices.find(({ input }) => input?.required);
  if (free) return { keys: [free.key], text: whole };
  throw noSuchRow(step, whole);
}

function findRows(step: Step, names: string): string[] | undefined {
  const single = findRow(step, names);
  if (single) return [single.key];
  const keys = names.split(',').map((name) => findRow(step, name.trim())?.key);
  return keys.every((key) => key !== undefined) ? [...new Set(keys)] : undefined;
}

function findRow({ choices }: Step, name: string): Choice | undefined {
  const folded = name.toLowerCase();
  return (
    choices.find(({ key }) => key === name) ??
    choices.find(({ word }) => word?.toLowerCase() === folded) ??
    choices.find(({ verdict }) => verdict === folded) ??
    choices.find(({ head }) => head.toLowerCase() === folded)
  );
}

const isVerdict = (word: string): word is Verdict => word === 'allow' || word === 'deny';

function noSuchRow(step: Step, name: string): Refusal {
  const verdicts = new Set(step.choices.flatMap(({ verdict }) => verdict ?? []));
  const names = [...verdicts, ...step.choices.map((choice) => `${rowName(choice)} (${oneLine(choice.head, 40)})`)];
  const rows = names.length > 0 ? ` Choose from: ${names.join(', ')}.` : '';
  const typed = step.typed?.length ? ' To answer in your own words, send a message.' : '';
  return new Refusal(`"${oneLine(name, 40)}" is not a row of "${oneLine(step.title)}".${rows}${typed}`);
}

const wrongCount = (steps: readonly Step[], given: number): Refusal =>
  new Refusal(`Expected ${plural(steps.length, 'answer')}, one for each question, but got ${given}.`);
