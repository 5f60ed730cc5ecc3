import { isThread, threadIdOf } from '../../thread/membership.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';

export const subThreadsOf = (ui: Ui, thread: Session): readonly Session[] =>
  ui.hosts.sessions.filter(({ link, summary }) => link === thread.link && threadIdOf(summary.info) === thread.id);

/** The thread that a session is, or that it belongs to. */
export function threadOf(ui: Ui, session: Session): Session | undefined {
  const { info } = session.summary;
  const id = isThread(info) ? info.id : threadIdOf(info);
  return id === undefined ? undefined : ui.hosts.on(session.link, id);
}
