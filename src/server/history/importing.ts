// A long conversation opens with its last turns. The whole is then read, and takes their place.
import { branchOf } from '../../session/claude/history/branch.ts';
import { readEntries, readTail } from '../../session/claude/history/entries.ts';
import { replay } from '../../session/claude/history/replay.ts';
import { wholeImport } from '../../session/fold-history.ts';
import { initialState, type SessionInfo } from '../../session/state.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { storeSession, withDraft } from './drafting.ts';
import { fileOf } from './file.ts';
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
    await withDraft(sessions.store, start, async (recorder, journal) => {
      await replay(await branchOf(await readEntries(path)), recorder, storedRunFinder(sessions, session.id));
      await journal.save();
      if (session.info.closed) return;
      session.commit({ type: 'rewound', to: wholeImport(recorder.state, session.state) });
      journal.bequeath(session.journal, recorder.state.page);
    });
  if (!session.info.closed) session.record({ type: 'configured', patch: { isImporting: false } });
}
