import { conversationFile } from '../../session/claude/files.ts';
import { newsSince } from '../../session/claude/history/branch.ts';
import { readEntries } from '../../session/claude/history/entries.ts';
import { readRecentEntries } from '../../session/claude/history/gist.ts';
import { replay } from '../../session/claude/history/replay.ts';
import { environmentOf } from '../gates/folder.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const REWOUND = 'The conversation was rewound in Claude Code, so Claude no longer has the last messages above.';

export function fileOf(session: HostedSession, conversation = session.info.conversation): string | undefined {
  return conversation ? conversationFile(environmentOf(session), conversation) : undefined;
}

/** Adds to the transcript what was said in the conversation while the session had no process. */
export async function catchUp(session: HostedSession): Promise<void> {
  const path = fileOf(session);
  if (!path) return;
  const { lastEntry } = session.state;
  // Nearly always the end of the file shows that there is nothing to add.
  const newest = (await readRecentEntries(path)).at(-1);
  if (newest?.isHosted || newest?.uuid === lastEntry) return;
  const { entries, wasRewound } = newsSince(await readEntries(path), lastEntry);
  if (wasRewound) session.record({ type: 'noticed', tone: 'warning', text: REWOUND });
  await replay(entries, session);
}
