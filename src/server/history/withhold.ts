import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { whenWritten } from './file.ts';

/** Says in the transcript why the session can be used again. */
type Release = (news: string) => void;

/** Ends the session's process, and keeps it from starting another. */
export async function withhold(session: HostedSession, reason: string): Promise<Release> {
  const release = reserve(session, reason);
  await whenWritten(session).catch(console.error);
  await session.stop();
  return release;
}

/** Has the session refuse messages, and start no process. */
export function reserve(session: HostedSession, reason: string): Release {
  if (session.unavailable) throw new Refusal(session.unavailable);
  session.unavailable = reason;
  return (news) => {
    // The server may have begun to end meanwhile.
    if (session.unavailable === reason) session.unavailable = undefined;
    // A closed session's journal may have been opened again by another.
    if (!session.info.closed) session.record({ type: 'noticed', tone: 'info', text: news });
  };
}
