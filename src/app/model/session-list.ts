// Queries over the sessions: the sidebar's order, a thread's members, and the questions that wait.

import type { Link } from '../../link/link.ts';
import type { Question } from '../../question/question.ts';
import { isThread, threadIdOf } from '../../thread/membership.ts';
import type { Hosts } from './hosts.ts';
import type { Session } from './session.ts';

export interface FolderGroup {
  readonly link: Link;
  readonly folder: string;
  /** Each thread is followed by its sub-threads. */
  readonly sessions: readonly Session[];
}

/** Sessions as the sidebar lists and numbers them: this machine first, then by folder and by age. */
export function groupSessions(sessions: readonly Session[]): FolderGroup[] {
  const byAge = sessions.toSorted(
    (one, other) =>
      compareHosts(one.link.host, other.link.host) || one.summary.info.createdAt - other.summary.info.createdAt,
  );
  const groups = new Map<string, FolderGroup>();
  for (const session of byAge) {
    const {
      link,
      summary: { info },
    } = session;
    const key = `${link.host}\0${info.group}`;
    groups.set(key, { link, folder: info.group, sessions: [...(groups.get(key)?.sessions ?? []), session] });
  }
  return [...groups.values()].map((group) => ({ ...group, sessions: underThreads(group.sessions) }));
}

export const numberedSessions = (sessions: readonly Session[]): Session[] =>
  groupSessions(sessions).flatMap((group) => group.sessions);

function underThreads(members: readonly Session[]): Session[] {
  const threadOf = ({ summary }: Session): Session | undefined =>
    members.find(({ id }) => id === threadIdOf(summary.info));
  const subs = members.filter(threadOf);
  return members
    .filter((session) => !subs.includes(session))
    .flatMap((top) => [top, ...subs.filter((sub) => threadOf(sub) === top)]);
}

// Not `localeCompare`, whose first call loads collation tables on the way to the first frame.
const compareHosts = (one: string, other: string): number => Number(one > other) - Number(one < other);

export const subThreadsOf = (hosts: Hosts, thread: Session): readonly Session[] =>
  hosts.sessions.filter(({ link, summary }) => link === thread.link && threadIdOf(summary.info) === thread.id);

/** The thread that a session is, or that it belongs to. */
export function threadOf(hosts: Hosts, session: Session): Session | undefined {
  const { info } = session.summary;
  const id = isThread(info) ? info.id : threadIdOf(info);
  return id === undefined ? undefined : hosts.on(session.link, id);
}

export interface WaitingQuestion {
  readonly session: Session;
  readonly question: Question;
}

/** Everything that waits, on every host, oldest first. Each host's own clock says how long that is. */
export function waitingQuestions(hosts: Hosts): WaitingQuestion[] {
  const age = ({ session, question }: WaitingQuestion): number => session.link.now() - question.askedAt;
  return hosts.sessions
    .flatMap((session) =>
      session.summary.status === 'waiting' ? session.summary.questions.map((question) => ({ session, question })) : [],
    )
    .sort((one, other) => age(other) - age(one));
}
