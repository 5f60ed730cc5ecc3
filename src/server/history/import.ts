// Imports a conversation into a transcript. A long one opens with its last turns, which the whole then replaces.
import { setImmediate } from 'node:timers/promises';
import type { Conversation, RunFinder } from '../../session/conversations.ts';
import { wholeImport } from '../../session/fold-rewind.ts';
import { initialState, type SessionInfo } from '../../session/state.ts';
import { Journal } from '../../store/journal.ts';
import { log, logFailure } from '../../system/log.ts';
import type { Run } from '../../workflow/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { Recorder } from '../sessions/recorder.ts';
import type { Sessions } from '../sessions/registry.ts';
import { conversationOf } from './conversation.ts';
import { storeSession, withStagedJournal } from './staging.ts';

/** Enough to fill a tall screen. */
const SHOWN_FIRST = 40;
/** Where a staged journal's event numbers start. They identify items, so they must differ from all the session's own. */
const FIRST_STAGED_SEQ = -(2 ** 31);
const READING = 'Reading the earlier part of this conversation…';

/** Stores a closed session with the end of a conversation, which for a short one is all of it. */
export async function beginImport(sessions: Sessions, info: SessionInfo, conversation: Conversation): Promise<void> {
  const { isWhole, importInto } = await conversation.readLast(SHOWN_FIRST);
  await storeSession(sessions, initialState({ ...info, isImporting: !isWhole }), async (recorder) => {
    if (!isWhole) recorder.record({ type: 'noticed', tone: 'info', text: READING }, 0);
    await importInto(recorder, storedRunFinder(sessions, info.id));
  });
}

/** Resolves once the session has the whole of its transcript. An import that a crash cut short starts again. */
export async function finishImport(sessions: Sessions, session: HostedSession): Promise<void> {
  if (session.info.isImporting) await session.imports.add(() => importWhole(sessions, session));
}

async function importWhole(sessions: Sessions, session: HostedSession): Promise<void> {
  // One that was ahead in the queue may have done it.
  if (!session.info.isImporting || session.info.closed) return;
  const conversation = conversationOf(session);
  const start = { ...initialState(session.info), seq: FIRST_STAGED_SEQ };
  if (conversation)
    await withStagedJournal(sessions.store, start, async (recorder, journal) => {
      const whole = await conversation.readAll();
      await whole.importInto(recorder, storedRunFinder(sessions, session.id));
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
  await session.imports.add(() => importNewEntries(session));
}

async function importNewEntries(session: HostedSession): Promise<void> {
  await countUnreportedCost(session);
  const { lastEntry, recentMessages, items, finishedAt = 0 } = session.state;
  const lastReply = items.findLast(({ kind }) => kind === 'text' || kind === 'tool');
  const cursor = { entry: lastEntry, messages: recentMessages, at: Math.max(finishedAt, lastReply?.at ?? 0) };
  const added = await conversationOf(session)?.readSince(cursor);
  if (!added || session.info.closed) return;
  if (added.wasRewound) session.record({ type: 'noticed', tone: 'warning', text: REWOUND });
  await added.importInto(session);
}

/** Goes on in another conversation, as `/clear` or `/resume` did in Claude Code's own UI. */
export async function switchConversation(session: HostedSession, id: string): Promise<void> {
  const conversation = conversationOf(session, id);
  if (!conversation) return;
  await session.imports.add(async () => {
    if (session.state.lastEntry) session.record({ type: 'cleared' });
    session.record({ type: 'configured', patch: { conversation: id } });
    await countUnreportedCost(session, 0);
    await (await conversation.readAll()).importInto(session);
  });
}

/**
 * Adds what no result has reported: turns taken in another Claude Code, and one that ended with its process.
 * `countedFrom` is the total that the other began with, where that is not the last one that the session knew.
 */
export async function countUnreportedCost(session: HostedSession, countedFrom?: number): Promise<void> {
  const { conversation } = session.info;
  const saved = await savedCostOf(session);
  const { cost, reportedCost } = session.state.meters;
  const hasMovedOn = session.process || session.info.closed || session.info.conversation !== conversation;
  if (saved === undefined || saved === reportedCost || hasMovedOn) return;
  const unreported = Math.max(0, saved - (countedFrom ?? reportedCost ?? saved));
  session.record({ type: 'metered', patch: { cost: cost + unreported, reportedCost: saved } });
}

export async function savedCostOf(session: HostedSession): Promise<number | undefined> {
  return conversationOf(session)
    ?.readCost()
    .catch(logFailure('warn', `Can't read the cost of ${session.id}`));
}

/**
 * Looks for runs in the journals of other sessions, open or closed, and reads each journal once at most. Claude Code
 * saves a run's tree only for the latest launch, and only if that ended.
 */
function storedRunFinder(sessions: Sessions, importerId: string): RunFinder {
  const cache = new Map<string, Run[]>();
  return async (launched) => {
    // A duplicate has only the part of a run that came before it, so the session that ran it comes first.
    const ranIt = (info: SessionInfo): number =>
      Number(sessions.agent.conversations.runs.belongsTo(launched, info.conversation));
    const candidates = Object.values(sessions.store.state.sessions)
      .filter(({ id }) => id !== importerId)
      .sort((one, other) => ranIt(other) - ranIt(one) || one.createdAt - other.createdAt);
    for (const info of candidates) {
      const runs = cache.getOrInsertComputed(info.id, () => readRuns(sessions, info));
      const run = runs.find(({ taskId, agents }) => taskId === launched.taskId && agents.length > 0);
      if (run) return run;
      await setImmediate();
    }
    return undefined;
  };
}

function readRuns(sessions: Sessions, info: SessionInfo): Run[] {
  try {
    const recorder = sessions.get(info.id) ?? openRecorder(sessions, info);
    const items = recorder.state.runPages.flatMap((page) => recorder.page(page));
    return items.flatMap((item) => (item.kind === 'tool' && item.run ? [item.run] : []));
  } catch (error) {
    // Another session's unreadable journal must not stop an import.
    log.warn(`Can't read the runs of ${info.id}`, error);
    return [];
  }
}

function openRecorder({ store }: Sessions, info: SessionInfo): Recorder {
  const { journal, state } = Journal.open(store.journalFolder(info.id), info);
  return new Recorder(journal, state, () => {});
}
