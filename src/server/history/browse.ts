import { listConversations } from '../../session/claude/history/list.ts';
import type { SessionInfo } from '../../session/state.ts';
import type { Environment } from '../../system/paths.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { outsideHolders, sessionHolding } from './holders.ts';

/** A row of the history: a conversation of Claude Code's, a closed session, or the two together. */
export interface Recalled {
  readonly title: string;
  readonly cwd: string;
  readonly at: number;
  readonly conversation: string | null;
  /** The id of the closed session that had it. */
  readonly closed?: string;
  /** The id of the open session that has it. */
  readonly open?: string;
  readonly isOpenOutside: boolean;
}

type Row = Omit<Recalled, 'open' | 'isOpenOutside'>;

const MOST_ROWS = 100;

/** Those that hold every word of the query: the ones from `near` first, then newest first. */
export async function searchHistory(
  sessions: Sessions,
  query: string,
  near: string,
  env: Environment,
): Promise<Recalled[]> {
  const words = query.toLowerCase().split(/\s+/);
  const rows: Row[] = [];
  for await (const { row, about } of candidates(sessions, near, env)) {
    const text = [row.title, row.cwd, row.conversation, about].join(' ').toLowerCase();
    if (words.every((word) => text.includes(word)) && rows.push(row) === MOST_ROWS) break;
  }
  const outside = await outsideHolders(env);
  return rows
    .sort((one, other) => Number(other.cwd === near) - Number(one.cwd === near) || other.at - one.at)
    .map((row) => ({
      ...row,
      open: sessionHolding(sessions, row.conversation ?? '')?.id,
      isOpenOutside: outside.has(row.conversation ?? ''),
    }));
}

/** A conversation is listed once, as the last session that had it. Then come the sessions that have none on disk. */
async function* candidates(
  sessions: Sessions,
  near: string,
  env: Environment,
): AsyncGenerator<{ row: Row; about?: string }> {
  const known = Object.values(sessions.store.state.sessions)
    .filter(({ named, conversation }) => named || conversation)
    .sort((one, other) => Number(other.closed) - Number(one.closed) || one.createdAt - other.createdAt);
  const unlisted = new Map(known.map((info) => [info.conversation ?? info.id, info]));
  for await (const { id, title, cwd, changedAt: at, words } of listConversations(env, near)) {
    const info = unlisted.get(id);
    unlisted.delete(id);
    yield { row: info ? { ...rowOf(info), at } : { title, cwd, at, conversation: id }, about: `${title} ${words}` };
  }
  for (const info of unlisted.values()) if (info.closed) yield { row: rowOf(info) };
}

const rowOf = ({ id, name, cwd, createdAt, conversation, closed }: SessionInfo): Row => ({
  title: name,
  cwd,
  at: createdAt,
  conversation,
  closed: closed ? id : undefined,
});
