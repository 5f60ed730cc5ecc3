// Staging: a journal is built in a folder of its own, and moved into place only when it is whole.
import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionState } from '../../session/state.ts';
import { StagedJournal } from '../../store/staged-journal.ts';
import type { Store } from '../../store/store.ts';
import { Recorder } from '../sessions/recorder.ts';
import type { Sessions } from '../sessions/registry.ts';

type Fill = (recorder: Recorder, journal: StagedJournal) => Promise<void>;

const stagingFolder = (store: Store): string => join(store.folder, 'drafts');

/** Removes what a server that died was in the middle of making. */
export const clearStaging = (store: Store): void => rmSync(stagingFolder(store), { recursive: true, force: true });

/** Stores a session that already has a history. It is stored closed, so no client or feature sees it half made. */
export async function storeSession(sessions: Sessions, start: SessionState, fill: Fill): Promise<void> {
  const { store } = sessions;
  const info = { ...start.info, thread: null, closed: true };
  await withStagedJournal(store, { ...start, info }, async (recorder, journal) => {
    await fill(recorder, journal);
    await journal.save();
    journal.publish(store.journalFolder(info.id));
  });
  sessions.index(info);
}

/** Calls `use` with a new staged journal, and then removes whatever is left of it. */
export async function withStagedJournal(store: Store, state: SessionState, use: Fill): Promise<void> {
  const journal = new StagedJournal(join(stagingFolder(store), randomUUID()), state);
  try {
    await use(new Recorder(journal, state, () => {}), journal);
  } finally {
    await journal.discard();
  }
}
