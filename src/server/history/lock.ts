// Locks a session while something else has its conversation: two writers would each lose what the other said.
import type { Lock } from '../../session/lifecycle.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { whenWritten } from './conversation.ts';

/** The notice says in the transcript why the session can be used again. */
type Unlock = (notice: string) => void;

/** Has the session refuse messages, and start no process. One that is running goes on. */
export function lockSession(session: HostedSession, lock: Lock): Unlock {
  const unlock = session.runtime.lock(lock);
  return (text) => {
    unlock();
    // A closed session's journal may have been opened again by another.
    if (!session.info.closed) session.record({ type: 'noticed', tone: 'info', text });
  };
}

/** Locks the session, and ends its process once that has saved what it has said. */
export async function lockAndStop(session: HostedSession, lock: Lock): Promise<Unlock> {
  await session.shell.stopAndWait();
  const unlock = lockSession(session, lock);
  await whenWritten(session);
  await session.runtime.stop();
  return unlock;
}
