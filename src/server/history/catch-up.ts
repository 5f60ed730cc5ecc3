import { branchOf, newsSince } from '../../session/claude/history/branch.ts';
import { type Entry, readEntries, readTail } from '../../session/claude/history/entries.ts';
import { replay } from '../../session/claude/history/replay.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { countUnreportedCost } from './cost.ts';
import { fileOf } from './file.ts';
import { finishImport } from './importing.ts';

const REWOUND = 'The conversation was rewound in Claude Code, so Claude no longer has the last messages above.';

/** Adds to the transcript what was said in the conversation while the session had no process, and counts its cost. */
export async function catchUp(sessions: Sessions, session: HostedSession): Promise<void> {
  await finishImport(sessions, session);
  await countUnreportedCost(session);
  const path = fileOf(session);
  if (!path) return;
  const { lastEntry, recentMessages, items, finishedAt = 0 } = session.state;
  const lastSaid = items.findLast(({ kind }) => kind === 'text' || kind === 'tool');
  const seen = { entry: lastEntry, messages: recentMessages, at: Math.max(finishedAt, lastSaid?.at ?? 0) };
  const hasSeen = (entries: readonly Entry[]): boolean => entries.some(({ uuid }) => uuid === lastEntry);
  // Nearly always the end of the file shows that there is nothing to add.
  const atEnd = await newsSince((await readTail(path, hasSeen)).entries, seen);
  if (atEnd.entries.length === 0) return;
  const { entries, wasRewound } = await newsSince(await readEntries(path), seen);
  if (session.info.closed) return;
  if (wasRewound) session.record({ type: 'noticed', tone: 'warning', text: REWOUND });
  await replay(entries, session);
}

/** Goes on in another conversation, as `/clear` or `/resume` did in Claude Code's own UI. */
export async function switchConversation(session: HostedSession, conversation: string): Promise<void> {
  const path = fileOf(session, conversation);
  if (!path) return;
  if (session.state.lastEntry) session.record({ type: 'cleared' });
  session.record({ type: 'configured', patch: { conversation } });
  await countUnreportedCost(session, 0);
  await replay(await branchOf(await readEntries(path)), session);
}
