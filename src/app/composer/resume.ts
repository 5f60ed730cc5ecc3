import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';
import { DraftStore } from './draft-store.ts';

/** Delivers the messages that an earlier client left unacknowledged, also to sessions that are not on the screen. */
export function resumeOutboxes(ui: Ui): void {
  const resume = async (session: Session): Promise<void> => {
    const { outbox } = await new DraftStore(ui.hosts.local, session.key).load();
    // A pane's composer sends them as soon as it is made.
    if (outbox.length > 0) ui.paneOf(session);
  };
  ui.attempt(Promise.all(ui.hosts.sessions.map(resume)));
  ui.hosts.onSummary((session, before) => {
    if (!before) ui.attempt(resume(session));
  });
}
