// A long conversation opens with its last turns. The whole is then read, and takes their place.
import { branchOf, entriesSince } from '../../session/claude/conversations/branch.ts';
import { readSavedCost } from '../../session/claude/conversations/cost.ts';
import { type Entry, readEntries, readTail } from '../../session/claude/conversations/entries.ts';
import { replay } from '../../session/claude/conversations/replay.ts';
import { wholeImport } from '../../session/fold-rewind.ts';
import { initialState, type SessionInfo } from '../../session/state.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { fileOf } from './file.ts';
import { storeSession, withStagedJournal } from './staging.ts';
import { storedRunFinder } from './stored-runs.ts';

/** Enough to fill a tall screen. */
const SHOWN_FIRST = 40;
/** An item is known by its event's number, and these must differ from all that the session will go on to use. */
const FIRST_DRAFT_SEQ = -(2 ** 31);
const READING = 'Reading the earlier part of this conversation…';

const underWay = new WeakMap<HostedSession, Promise<void>>();

/** Stores a closed session with the end of a conversation, which for a short one is all of it. */
export async function beginImport(sessions: Sessions, info: SessionInfo, path: string): Promise<void> {
  const { entries, isWhole } = await readTail(
    path,
    (tail) => tail.filter(({ body }) => body.kind !== 'hidden').length >= SHOWN_FIRST,
  );
  await storeSession(sessions, initialState({ ...info, isImporting: !isWhole }), async (recorder) => {
    if (!isWhole) recorder.record({ type: 'noticed', tone: 'info', text: READING }, 0);
    await replay(await branchOf(entries), recorder, storedRunFinder(sessions, info.id));
  });
}

/** Settles once the session has the whole of its transcript. An import that a crash cut short starts again. */
export async function finishImport(sessions: Sessions, session: HostedSession): Promise<void> {
  if (session.info.isImporting && !underWay.has(session)) {
    const work = importWhole(sessions, session).finally(() => underWay.delete(session));
    underWay.set(session, work);
  }
  await underWay.get(session);
}

async function importWhole(sessions: Sessions, session: HostedSession): Promise<void> {
  const path = fileOf(session);
  const start = { ...initialState(session.info), seq: FIRST_DRAFT_SEQ };
  if (path)
    await withStagedJournal(sessions.store, start, async (recorder, journal) => {
      await replay(await branchOf(await readEntries(path)), recorder, storedRunFinder(sessions, session.id));
      await journal.save();
      if (session.info.closed) return;
      session.commit({ type: 'rewound', to: wholeImport(recorder.state, session.state) });
      journal.replacePagesOf(session.journal, recorder.state.page);
    });
  if (!session.info.closed) session.record({ type: 'configured', patch: { isImporting: false } });
}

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
  const atEnd = await entriesSince((await readTail(path, hasSeen)).entries, seen);
  if (atEnd.entries.length === 0) return;
  const { entries, wasRewound } = await entriesSince(await readEntries(path), seen);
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

/**
 * Adds what no result has reported: turns taken in another Claude Code, and one that ended with its process.
 * `countedFrom` is the total that the other began with, where that is not the last one that the session knew.
 */
export async function countUnreportedCost(session: HostedSession, countedFrom?: number): Promise<void> {
  const { conversation } = session.info;
  const saved = await savedCostOf(session);
  const { cost, reportedCost } = session.state.meters;
  const hasMovedOn = session.claude || session.info.closed || session.info.conversation !== conversation;
  if (saved === undefined || saved === reportedCost || hasMovedOn) return;
  const unreported = Math.max(0, saved - (countedFrom ?? reportedCost ?? saved));
  session.record({ type: 'metered', patch: { cost: cost + unreported, reportedCost: saved } });
}

export async function savedCostOf(session: HostedSession): Promise<number | undefined> {
  const path = fileOf(session);
  return path ? readSavedCost(path).catch(() => undefined) : undefined;
}
