import { setTimeout as sleep } from 'node:timers/promises';
import { readTail } from '../../session/claude/conversations/entries.ts';
import { conversationFile } from '../../session/claude/files.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const WRITE_WAITS_MS = [25, 50, 100, 200, 400];
/** Hooks and attachments add entries after the one that a session heard of last. */
const ENTRIES_SEARCHED = 50;

export function fileOf(session: HostedSession, conversation = session.info.conversation): string | undefined {
  return conversation ? conversationFile(environmentOf(session), conversation) : undefined;
}

/** Claude Code writes its file a little after it speaks. */
export async function whenWritten(session: HostedSession): Promise<void> {
  const { lastEntry } = session.state;
  for (const wait of session.claude && lastEntry ? WRITE_WAITS_MS : []) {
    const path = fileOf(session);
    const tail = path ? await readTail(path, ({ length }) => length >= ENTRIES_SEARCHED) : undefined;
    if (tail?.entries.some(({ uuid }) => uuid === lastEntry)) return;
    await sleep(wait);
  }
}
