import type { Status, Summary } from '../../session/summary.ts';
import { oneLine } from '../../text/format.ts';

export interface News {
  readonly event: 'waiting' | 'finished';
  /** It follows the session's name. */
  readonly text: string;
}

/** What is worth calling the user for, between two summaries of one session. */
export function newsOf(before: Summary, after: Summary): News | undefined {
  const { status, questions, failure } = after;
  if (status === 'waiting') {
    const known = before.status === 'waiting' ? before.questions : [];
    const fresh = questions.find(({ id }) => !known.some((question) => question.id === id));
    return fresh && { event: 'waiting', text: fresh.summary };
  }
  // A short turn can begin and end between two summaries.
  const hasEnded = status !== 'working' && (before.status === 'working' || after.finishedAt !== before.finishedAt);
  if (!hasEnded) return undefined;
  return { event: 'finished', text: failure === null ? 'has finished' : `failed: ${oneLine(failure)}` };
}

export function windowTitle(marks: readonly (Status | 'unseen')[]): string {
  const counted = (mark: string, word: string): string[] => {
    const count = marks.filter((each) => each === mark).length;
    return count > 0 ? [`${count} ${word}`] : [];
  };
  return [
    ...counted('waiting', 'waiting'),
    ...counted('failed', 'failed'),
    ...counted('unseen', 'finished'),
    'Mullion',
  ].join(' · ');
}
