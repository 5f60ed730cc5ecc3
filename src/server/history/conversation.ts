// Finds a session's own conversation, and waits for it to be saved.
import pRetry from 'p-retry';
import type { Conversation } from '../../session/conversations.ts';
import { logFailure } from '../../system/log.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

/** 775 ms in all. */
const SAVE_RETRY = { retries: 5, minTimeout: 25 };
/** Hooks and attachments add entries after the last one that a session knows. */
const ENTRIES_SEARCHED = 50;

/** The session's conversation, or another in its profile. Nothing if it is not saved. */
export function conversationOf(session: HostedSession, id = session.info.conversation): Conversation | undefined {
  return id ? session.agent.conversations.find(session.env.current, id) : undefined;
}

/** Waits a moment for the session's last entry to be saved, which Claude Code does a little after it reports one. */
export async function whenWritten(session: HostedSession): Promise<void> {
  const { lastEntry } = session.state;
  if (!session.process || !lastEntry) return;
  await pRetry(async () => {
    const saved = await conversationOf(session)?.lastEntries(ENTRIES_SEARCHED);
    if (!saved?.includes(lastEntry)) throw new Error(`The entry ${lastEntry} is not saved.`);
  }, SAVE_RETRY).catch(logFailure('debug', `Gave up waiting for the conversation of ${session.id}`));
}
