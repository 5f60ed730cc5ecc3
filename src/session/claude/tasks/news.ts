import { isDeepStrictEqual } from 'node:util';
import type { RunStatus } from '../../../workflow/types.ts';
import type { TaskMessage } from './messages.ts';

const STATUSES = new Map<string | undefined, RunStatus>([
  ['running', 'running'],
  ['paused', 'paused'],
  ['completed', 'completed'],
  ['failed', 'failed'],
  ['killed', 'stopped'],
  ['stopped', 'stopped'],
]);

/** A notification ends its task whatever word it uses, unless it is about a pause. */
export function statusIn({ subtype, status, patch, reason }: TaskMessage): RunStatus | undefined {
  if (subtype !== 'task_notification') return STATUSES.get(patch?.status);
  return reason === 'paused' ? 'paused' : (STATUSES.get(status) ?? 'stopped');
}

/** The reported facts that differ from the known ones, or nothing when none does. */
export function newFacts<Facts extends object>(known: Facts, reported: Partial<Facts>): Partial<Facts> | undefined {
  const news = Object.entries(reported).filter(
    ([field, value]) => value !== undefined && value !== '' && !isDeepStrictEqual(value, known[field as keyof Facts]),
  );
  return news.length > 0 ? (Object.fromEntries(news) as Partial<Facts>) : undefined;
}
