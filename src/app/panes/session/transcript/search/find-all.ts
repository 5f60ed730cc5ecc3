// Search across all sessions.
import type { Link } from '../../../../../link/link.ts';
import { MAX_QUERY_LENGTH } from '../../../../../session/search.ts';
import type { ItemTarget, Session } from '../../../../model/session.ts';
import type { PickerEntry } from '../../../../overlays/overlays.ts';
import type { Dialogs, Navigation } from '../../../../ui.ts';

interface Found extends ItemTarget {
  readonly session: Session;
  readonly at: number;
  readonly query: string;
}

/** Searches every session on every host that is up, and goes to the match that the user picks. */
export async function findInAll(ui: Dialogs & Navigation): Promise<void> {
  const found = await ui.pick({
    title: 'Find in all sessions',
    empty: 'Type words from a message, a reply or a tool call.',
    entries: (typed) => entriesFor(ui, typed),
  });
  if (found) ui.show(found.session, found);
}

async function entriesFor(ui: Navigation, query: string): Promise<PickerEntry<Found>[]> {
  if (!query.trim() || query.length > MAX_QUERY_LENGTH) return [];
  const links = ui.hosts.links.filter((link) => link.status.state === 'up');
  const entries = await Promise.all(links.map((link) => searchHost(ui, link, query)));
  return entries.flat().sort((a, b) => b.value.at - a.value.at);
}

async function searchHost(ui: Navigation, link: Link, query: string): Promise<PickerEntry<Found>[]> {
  const hits = await link.call('searchAll', { query });
  return hits.flatMap(({ session: id, excerpt, ...match }) => {
    const session = ui.hosts.on(link, id);
    if (!session) return [];
    const note = link.host ? `${link.host}:${session.name}` : session.name;
    return [{ value: { ...match, session, query }, label: excerpt, note }];
  });
}
