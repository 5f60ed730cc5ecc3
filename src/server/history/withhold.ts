import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { whenWritten } from './past.ts';

/** Ends the session's process and keeps it from starting another, until the returned function says why it may again. */
export async function withhold(session: HostedSession, reason: string): Promise<(news: string) => void> {
  if (session.unavailable) throw new Refusal(session.unavailable);
  session.unavailable = reason;
  await whenWritten(session);
  await session.stop();
  return (news) => {
    // The server may have begun to end meanwhile.
    if (session.unavailable === reason) session.unavailable = undefined;
    session.record({ type: 'noticed', tone: 'info', text: news });
  };
}
