// Which of a session's runs the keys act on: the one whose pill was just used, the newest in flight, or the newest of all.
import type { Item } from '../../session/items.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';
import { visitedIn } from './pills.tsx';
import { type Place, placeOf } from './place.ts';

export async function latestRun(ui: Ui, session: Session): Promise<Place | undefined> {
  const page = session.state?.runPages.at(-1);
  const known = latestLoaded(ui, session);
  return known || page === undefined ? known : lastRunIn(session, await session.call('page', { page }));
}

/** For a card that is being drawn, whose page has come. */
export const isLatestRun = (ui: Ui, { session, id }: Place): boolean => latestLoaded(ui, session)?.id === id;

function latestLoaded(ui: Ui, session: Session): Place | undefined {
  const pill = session.summary.pills.at(-1);
  if (pill) return visitedIn(ui, session) ?? placeOf(session, pill);
  const page = session.state?.runPages.at(-1);
  return page === undefined ? undefined : lastRunIn(session, session.page(page));
}

function lastRunIn(session: Session, items: readonly Item[] | undefined): Place | undefined {
  const item = items?.findLast((each) => each.kind === 'tool' && each.run);
  return item && placeOf(session, item);
}
