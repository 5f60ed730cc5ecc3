import { hostOfKey } from '../../../model/session.ts';
import type { Ui } from '../../../ui.ts';

/**
 * Delivers the messages that an earlier UI left unacknowledged, also to sessions that are not on the screen, and drops
 * what it left for sessions that have been closed.
 */
export function resumeOutboxes(ui: Ui): void {
  const { hosts } = ui;
  const resume = async (key: string, hasOutbox: boolean): Promise<void> => {
    await hosts.whenListed(hostOfKey(key));
    const session = hosts.get(key);
    if (!session) await hosts.local.call('discardOrphanedDrafts', { key });
    // A pane's composer sends them as soon as it is made.
    else if (hasOutbox) ui.paneOf(session);
  };
  const left = hosts.local.call('listOrphanedDrafts', {});
  ui.attempt(left.then((all) => Promise.all(all.map(({ session, hasOutbox }) => resume(session, hasOutbox)))));
}
