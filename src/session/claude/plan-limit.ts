// How near a subscriber is to the limits of the plan.
import type { SessionEvent } from '../events.ts';
import type { SessionState } from '../state.ts';
import type { MessageOf } from './messages.ts';

type Limit = MessageOf<'rate_limit_event'>['rate_limit_info'];

/** Claude Code also warns when a fresh limit is merely being used fast. */
const NEAR = 0.7;

export function limitEvents(limit: Limit, { items }: SessionState): SessionEvent[] {
  const { status, resetsAt, isUsingOverage } = limit;
  if (!resetsAt) return [];
  if (status === 'rejected' && !isUsingOverage) return [{ type: 'limited', resetsAt: resetsAt * 1000 }];
  const warning = warningOf(limit);
  const text = `${warning} It resets on ${resetTime(resetsAt * 1000)}.`;
  const isNews = warning && !items.some((item) => item.kind === 'notice' && item.text === text);
  return isNews ? [{ type: 'noticed', tone: 'warning', text }] : [];
}

function warningOf({ status, utilization = 0 }: Limit): string | undefined {
  if (status === 'rejected') return 'A plan limit is reached, so Claude now draws on extra usage.';
  const isNear = status === 'allowed_warning' && utilization >= NEAR;
  // In steps of ten, because it is reported again at every change.
  return isNear ? `A plan limit is at least ${Math.floor(utilization * 10) * 10}% used.` : undefined;
}

/** With its zone, which is the server's and may not be the user's. */
export const resetTime = (at: number): string =>
  new Date(at).toLocaleString('en-GB', { weekday: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' });
