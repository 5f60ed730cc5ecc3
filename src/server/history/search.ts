// The history that /resume lists: its search, and the preview of a row.
import type { Excerpt, ListedConversation } from '../../session/conversations.ts';
import { withProfile } from '../../session/environment.ts';
import { typedText } from '../../session/message.ts';
import type { SessionInfo } from '../../session/state.ts';
import { Journal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { configFolder, type Environment } from '../../system/paths.ts';
import { inSlices } from '../../system/time-slices.ts';
import { oneLine } from '../../text/format.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolders, sessionHolding } from './external.ts';
import { findConversation } from './resume.ts';
import { REWIND_SUFFIX } from './rewind.ts';

/** A row of the history: a conversation of Claude Code's, a closed session, or the two together. */
export interface HistoryRow {
  readonly title: string;
  readonly cwd: string;
  readonly at: number;
  readonly conversation: string | null;
  /** The shell command that opens it in Claude Code's own UI. */
  readonly command?: string;
  /** The id of the closed session that had it. */
  readonly closed?: string;
  /** The id of the open session that has it. */
  readonly open?: string;
  /** Whether an external Claude Code has it open. */
  readonly isExternal: boolean;
  /** A word of the query that only its messages have. */
  readonly matchedWord?: string;
  /** How many earlier rewinds of the same session it stands for. */
  readonly earlier?: number;
}

export interface History {
  readonly rows: readonly HistoryRow[];
  /** False while conversations are left to read. The same search then goes further. */
  readonly isWhole: boolean;
}

type Row = Omit<HistoryRow, 'open' | 'isExternal'>;

/** A conversation whose row lacks some words of the query. */
interface Candidate {
  readonly row: Row;
  readonly conversation: ListedConversation;
  readonly missing: readonly string[];
}

const MOST_ROWS = 100;
const PREVIEW_EXCERPTS = 8;
const EXCERPT_LENGTH = 300;
/** What one search reads before it answers with what it has. */
const BYTES_EACH_SEARCH = 16 * 1024 * 1024;

/** The rows that have every word of the query: by title or folder first, then by what was said in them. */
export async function searchHistory(
  sessions: Sessions,
  query: string,
  near: string,
  env: Environment,
): Promise<History> {
  const words = query.toLowerCase().split(/\s+/);
  const results = new Results(!words.some((word) => word.includes('rewind')));
  const candidates: Candidate[] = [];
  for await (const { row, conversation } of allRows(sessions, near, env)) {
    const text = [row.title, row.cwd, row.conversation, conversation?.title].join(' ').toLowerCase();
    const missing = words.filter((word) => !text.includes(word));
    if (missing.length === 0) results.add(row);
    else if (conversation) candidates.push({ row, conversation, missing });
    if (results.isFull) break;
  }
  results.rows.sort((one, other) => Number(other.cwd === near) - Number(one.cwd === near) || other.at - one.at);
  const isWhole = await searchMessages(candidates, results);
  const profiles = [env, ...Object.values(sessions.store.state.sessions).map((info) => withProfile(env, info))];
  const distinct = new Map(profiles.map((profile) => [configFolder(profile), profile]));
  const external = await Promise.all([...distinct.values()].map((profile) => externalHolders(sessions, profile)));
  const rows = results.rows.map((row) => ({
    ...row,
    open: sessionHolding(sessions, row.conversation ?? '')?.id,
    isExternal: external.some((pids) => pids.has(row.conversation ?? '')),
  }));
  return { rows, isWhole };
}

/**
 * Adds the candidates in which the missing words were said, and returns whether it got through them all. It stops at
 * the first that it can't finish reading, so that the next search only adds rows below these.
 */
async function searchMessages(candidates: readonly Candidate[], results: Results): Promise<boolean> {
  let [bytesLeft, isWhole] = [BYTES_EACH_SEARCH, true];
  await inSlices(candidates, async ({ row, conversation, missing }) => {
    if (results.isFull || !isWhole) return;
    const { outcome, bytesRead } = await conversation.search(missing, bytesLeft);
    bytesLeft -= bytesRead;
    if (outcome === 'found') results.add({ ...row, matchedWord: missing[0] });
    isWhole = outcome !== 'unfinished';
  });
  return isWhole;
}

/** The rows found so far. Each rewind leaves a closed session, and the latest of them can stand for the rest. */
class Results {
  readonly rows: Row[] = [];

  constructor(private readonly foldsRewinds: boolean) {}

  get isFull(): boolean {
    return this.rows.length >= MOST_ROWS;
  }

  add(row: Row): void {
    const isFoldable = this.foldsRewinds && row.closed && row.title.endsWith(`-${REWIND_SUFFIX}`);
    const isAlike = ({ title, cwd, closed }: Row): boolean => Boolean(closed) && title === row.title && cwd === row.cwd;
    const index = isFoldable ? this.rows.findIndex(isAlike) : -1;
    const latest = this.rows[index];
    if (latest) this.rows[index] = { ...latest, earlier: (latest.earlier ?? 0) + 1 };
    else this.rows.push(row);
  }
}

/** Each conversation once, as the last session that had it. Then come the sessions that have none on disk. */
async function* allRows(
  sessions: Sessions,
  near: string,
  env: Environment,
): AsyncGenerator<{ row: Row; conversation?: ListedConversation }> {
  const { conversations } = sessions.agent;
  const known = Object.values(sessions.store.state.sessions)
    .filter(({ named, conversation }) => named || conversation)
    .sort((one, other) => Number(other.closed) - Number(one.closed) || one.createdAt - other.createdAt);
  const unlisted = new Map(known.map((info) => [info.conversation ?? info.id, info]));
  const ofOtherProfiles = [...unlisted.values()].flatMap((info) => {
    const profile = withProfile(env, info);
    const isOther = configFolder(profile) !== configFolder(env);
    return (isOther && info.conversation && conversations.find(profile, info.conversation)) || [];
  });
  for await (const conversation of conversations.list(env, near, ofOtherProfiles)) {
    const { id, title, cwd, usedAt: at } = conversation;
    // The user may have copied a session's conversation into this profile.
    const owner = unlisted.get(id);
    const info = owner && conversation.profile === configFolder(withProfile(env, owner)) ? owner : undefined;
    if (info) unlisted.delete(id);
    const row = info ? { ...rowOf(info), at } : { title, cwd, at, conversation: id };
    yield { row: { ...row, command: conversations.resumeCommand(id, row.cwd, env, info) }, conversation };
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

/** The last things said in a row's closed session, or else in its conversation. */
export async function previewRow(
  sessions: Sessions,
  { conversation, closed }: Pick<HistoryRow, 'conversation' | 'closed'>,
  env: Environment,
): Promise<Excerpt[]> {
  const excerpts =
    closed && sessions.store.state.sessions[closed]?.closed
      ? lastExcerptsInJournal(sessions.store, closed)
      : await (await findConversation(sessions, conversation ?? '', env)).lastExcerpts(PREVIEW_EXCERPTS);
  return excerpts
    .slice(-PREVIEW_EXCERPTS)
    .map(({ isUsers, text }) => ({ isUsers, text: oneLine(text, EXCERPT_LENGTH) }));
}

function lastExcerptsInJournal(store: Store, id: string): Excerpt[] {
  const { journal, state } = Journal.open(store.journalFolder(id), store.state.sessions[id]);
  const items = [state.page - 1, state.page].flatMap((page) => (page < 0 ? [] : journal.read(page)));
  return items.flatMap((item): Excerpt[] => {
    if (item.kind === 'text') return [{ isUsers: false, text: item.text }];
    const typed = item.kind === 'message' ? typedText(item.message) : undefined;
    return typed === undefined ? [] : [{ isUsers: true, text: typed }];
  });
}
