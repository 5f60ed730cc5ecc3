import type { RunLine } from '../../components/workflow/run-list.tsx';
import type { Link } from '../../link/link.ts';
import { LOCAL_HOST } from '../../link/link.ts';
import { finishedOf, totalOf } from '../../workflow/agents.ts';
import { elapsed } from '../../workflow/timeline.ts';
import type { RunListing } from '../../workflow/types.ts';
import type { Session } from '../model/session.ts';
import type { Ui } from '../ui.ts';
import { Fetched } from './fetched.ts';
import { type Place, placeOf, timeFor } from './place.ts';

export interface IndexedRun extends RunLine {
  readonly place: Place;
  readonly startedAt: number;
}

/** The runs of every session on every host. A host is asked again only when one of its runs starts or ends. */
export class RunIndex {
  private readonly hosts = new Map<Link, Fetched<readonly RunListing[]>>();

  constructor(private readonly ui: Ui) {}

  /** Newest first, or nothing until the first host has answered. */
  runs(): readonly IndexedRun[] | undefined {
    const answers = this.ui.hosts.links.map((link) => this.runsOn(link));
    if (answers.every((runs) => runs === undefined)) return undefined;
    return answers.flatMap((runs) => runs ?? []).sort((a, b) => b.startedAt - a.startedAt);
  }

  private runsOn(link: Link): readonly IndexedRun[] | undefined {
    const { ui } = this;
    const fetched = this.hosts.get(link) ?? new Fetched<readonly RunListing[]>(ui, () => link.call('listRuns', {}));
    this.hosts.set(link, fetched);
    const sessions = ui.hosts.sessions.filter((session) => session.link === link);
    const version = JSON.stringify(
      sessions.map(({ id, summary }) => [id, summary.finishedAt, summary.pills.map((pill) => [pill.id, pill.paused])]),
    );
    const listings = link.status.state === 'up' ? fetched.at(version) : fetched.value;
    return listings?.flatMap((listing) => {
      const session = ui.hosts.on(link, listing.session);
      return session ? [this.indexed(session, listing)] : [];
    });
  }

  private indexed(session: Session, listing: RunListing): IndexedRun {
    const { id, name, status, counts, startedAt } = listing;
    const listed = { finished: finishedOf(counts), total: totalOf(counts), failed: counts.failed };
    const { finished, total, failed } = session.summary.pills.find((pill) => pill.id === id) ?? listed;
    const { host } = session.link;
    return {
      ...{ name, status, startedAt, finished, total, failed },
      key: `${session.key}/${id}`,
      place: placeOf(session, listing),
      where: host === LOCAL_HOST ? session.name : `${host}:${session.name}`,
      elapsed: elapsed(listing, timeFor(this.ui, session, listing)),
    };
  }
}
