import { isWork } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import { NewerStore } from '../../store/files.ts';
import { Journal, type OpenedJournal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { errorText } from '../../text/format.ts';
import type { Sessions } from './sessions.ts';
import { endStrays } from './strays.ts';

/** Brings back the stored sessions as they stood. None gets a process: a restart never starts work by itself. */
export async function restoreSessions(sessions: Sessions): Promise<void> {
  const { store } = sessions;
  const ids = store.journalIds().filter((id) => !store.state.sessions[id]?.closed);
  const opened = ids.flatMap((id) => openJournal(store, id) ?? []);
  await endStrays(opened.map(({ state }) => state).filter(({ process }) => process));

  // Features hear of these sessions through `onLoad`, once all are there, and not through the events below.
  const features = sessions.features.splice(0);
  for (const { state } of opened) if (state.info.closed) sessions.index(state.info);
  const restored = opened
    .filter(({ state }) => !state.info.closed)
    .map(({ journal, state, lastAt }) => {
      const session = sessions.adopt(journal, state);
      if (wasLive(state)) session.record({ type: 'process-ended' }, lastAt);
      if (wasWorking(state))
        session.record({
          type: 'noticed',
          tone: 'warning',
          text: 'The server stopped while this session was working. Send a message to carry on.',
        });
      return { session, state };
    });
  sessions.features.push(...features);
  for (const { session, state } of restored) for (const feature of features) feature.onLoad?.(session, state);
}

function openJournal(store: Store, id: string): OpenedJournal | undefined {
  try {
    const opened = Journal.open(store.journalFolder(id), store.state.sessions[id]);
    if (opened.damagedCopy)
      store.notices.push(
        `The journal of ${opened.state.info.name} was damaged. All that was whole is restored, and the file is kept as ${opened.damagedCopy}`,
      );
    return opened;
  } catch (error) {
    if (error instanceof NewerStore) throw error;
    store.notices.push(
      `The journal in ${store.journalFolder(id)} can’t be read, and is left as it is: ${errorText(error)}`,
    );
    return undefined;
  }
}

const wasWorking = ({ turn, items }: SessionState): boolean => turn !== undefined || items.some(isWork);

const wasLive = (state: SessionState): boolean =>
  state.process !== undefined ||
  state.queue.length > 0 ||
  state.questions.length > 0 ||
  state.busy ||
  wasWorking(state);
