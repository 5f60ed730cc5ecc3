import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionState } from '../../session/state.ts';
import { DraftJournal } from '../../store/draft.ts';
import type { Store } from '../../store/store.ts';
import { Recorder } from '../sessions/recorder.ts';
import type { Sessions } from '../sessions/sessions.ts';

const draftsFolder = (store: Store): string => join(store.folder, 'drafts');

/** Removes what a server that died was in the middle of making. */
export const clearDrafts = (store: Store): void => rmSync(draftsFolder(store), { recursive: true, force: true });

/** Stores a session that already has a history. It is stored closed, so no client or feature sees it half made. */
export async function storeSession(
  sessions: Sessions,
  start: SessionState,
  fill: (recorder: Recorder, journal: DraftJournal) => Promise<void>,
): Promise<void> {
  const { store } = sessions;
  const info = { ...start.info, thread: null, closed: true };
  const state = { ...start, info };
  const journal = new DraftJournal(join(draftsFolder(store), info.id), state);
  try {
    await fill(new Recorder(journal, state, () => {}), journal);
    await journal.save();
    journal.publish(store.journalFolder(info.id));
  } finally {
    await journal.discard();
  }
  sessions.index(info);
}
