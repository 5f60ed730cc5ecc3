import { verdictAnswer } from '../question/answer.ts';
import type { Detail, Question } from '../question/question.ts';

/** Whether the one-line summary says all that an `allow` would approve, so that the question need not be opened. */
export function summarySaysAll(question: Question): boolean {
  const { kind, summary, steps } = question;
  if (kind !== 'permission' || !verdictAnswer(question, 'allow') || !verdictAnswer(question, 'deny')) return false;
  const isInSummary = (detail: Detail): boolean =>
    detail.kind !== 'diff' && !/[\n\t]/.test(detail.text) && summary.includes(detail.text);
  return steps.every(({ statement, details = [] }) => !statement && details.length > 0 && details.every(isInSummary));
}
