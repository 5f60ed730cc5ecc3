import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { shellOf } from '../shell/shell.ts';
import { whenWritten } from './conversation.ts';

const POLL_MS = 25;
/** Longer than it takes to kill a `!` command that ignores SIGTERM. */
const SHELL_TIMEOUT_MS = 5000;

/** Says in the transcript why the session can be used again. */
type Release = (news: string) => void;

/** Ends the session's process, and keeps it from starting another. */
export async function withhold(session: HostedSession, reason: string): Promise<Release> {
  await stopShell(session);
  const release = reserve(session, reason);
  await whenWritten(session).catch(console.error);
  await session.stop();
  return release;
}

/** Stops a running `!` command, and waits for its output to reach the conversation while the session still takes it. */
export async function stopShell(session: HostedSession): Promise<void> {
  if (!shellOf(session)) return;
  shellOf(session)?.stop.abort();
  const deadline = Date.now() + SHELL_TIMEOUT_MS;
  const isPending = (): boolean => Boolean(shellOf(session)) || (session.state.queue.length > 0 && !session.state.turn);
  while (isPending() && Date.now() < deadline) await sleep(POLL_MS);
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
