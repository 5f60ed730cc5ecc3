import { join } from 'node:path';
import { type Conversation, listConversations } from '../../session/claude/conversations/list.ts';
import { resumeCommand } from '../../session/claude/conversations/own-ui.ts';
import { conversationFile } from '../../session/claude/files.ts';
import { withProfile } from '../../session/environment.ts';
import type { SessionInfo } from '../../session/state.ts';
import type { Environment } from '../../system/paths.ts';
import { configFolder } from '../../system/paths.ts';
import { inSlices } from '../../system/time-slices.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolders, sessionHolding } from './external.ts';
import { REWIND_SUFFIX } from './rewind.ts';
import { isRead, readOn, wasSaid } from './word-index.ts';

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
  readonly isOpenOutside: boolean;
  /** A word of the query that only its messages have. */
  readonly said?: string;
  /** How many earlier rewinds of the same session it stands for. */
  readonly earlier?: number;
}

export interface History {
  readonly rows: readonly HistoryRow[];
  /** False while conversations are left to read. The same search then goes further. */
  readonly isWhole: boolean;
}

type Row = Omit<HistoryRow, 'open' | 'isOpenOutside'>;

/** A conversation whose row lacks some words of the query. */
interface Candidate {
  readonly row: Row;
  readonly file: Conversation;
  readonly missing: readonly string[];
}

const MOST_ROWS = 100;
/** What one search reads before it answers with what it has. */
const BYTES_EACH_SEARCH = 16 * 1024 * 1024;

/** Those that hold every word of the query: by title or folder first, then by what was said in them. */
export async function searchHistory(
  sessions: Sessions,
  query: string,
  near: string,
  env: Environment,
): Promise<History> {
  const words = query.toLowerCase().split(/\s+/);
  const found = new Found(!words.some((word) => word.includes('rewind')));
  const candidates: Candidate[] = [];
  for await (const { row, file } of everything(sessions, near, env)) {
    const text = [row.title, row.cwd, row.conversation, file?.title].join(' ').toLowerCase();
    const missing = words.filter((word) => !text.includes(word));
    if (missing.length === 0) found.add(row);
    else if (file) candidates.push({ row, file, missing });
    if (found.isFull) break;
  }
  found.rows.sort((one, other) => Number(other.cwd === near) - Number(one.cwd === near) || other.at - one.at);
  const isWhole = await searchMessages(candidates, found);
  const profiles = [env, ...Object.values(sessions.store.state.sessions).map((info) => withProfile(env, info))];
  const distinct = new Map(profiles.map((profile) => [configFolder(profile), profile]));
  const holders = await Promise.all([...distinct.values()].map(externalHolders));
  const rows = found.rows.map((row) => ({
    ...row,
    open: sessionHolding(sessions, row.conversation ?? '')?.id,
    isOpenOutside: holders.some((outside) => outside.has(row.conversation ?? '')),
  }));
  return { rows, isWhole };
}

/** Stops at the first that it can't finish reading, so that the next search only adds rows below these. */
async function searchMessages(candidates: readonly Candidate[], found: Found): Promise<boolean> {
  let [bytes, isWhole] = [0, true];
  await inSlices(candidates, async ({ row, file, missing }) => {
    if (found.isFull || !isWhole) return;
    while (!isRead(file) && bytes < BYTES_EACH_SEARCH) bytes += await readOn(file);
    if (missing.every((word) => wasSaid(file, word))) found.add({ ...row, said: missing[0] });
    else isWhole = isRead(file);
  });
  return isWhole;
}

/** Each rewind keeps a closed session, and the latest of them can stand for the rest. */
class Found {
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

/** A conversation is listed once, as the last session that had it. Then come the sessions that have none on disk. */
async function* everything(
  sessions: Sessions,
  near: string,
  env: Environment,
): AsyncGenerator<{ row: Row; file?: Conversation }> {
  const known = Object.values(sessions.store.state.sessions)
    .filter(({ named, conversation }) => named || conversation)
    .sort((one, other) => Number(other.closed) - Number(one.closed) || one.createdAt - other.createdAt);
  const unlisted = new Map(known.map((info) => [info.conversation ?? info.id, info]));
  const ofOtherProfiles = [...unlisted.values()].flatMap((info) => {
    const profile = withProfile(env, info);
    const isOther = configFolder(profile) !== configFolder(env);
    return (isOther && info.conversation && conversationFile(profile, info.conversation)) || [];
  });
  for await (const file of listConversations(env, near, ofOtherProfiles)) {
    const { id, title, cwd, changedAt: at } = file;
    // The user may have copied a session's conversation into this profile.
    const owner = unlisted.get(id);
    const info = owner && file.path.startsWith(join(configFolder(withProfile(env, owner)), '/')) ? owner : undefined;
    if (info) unlisted.delete(id);
    const row = info ? { ...rowOf(info), at } : { title, cwd, at, conversation: id };
    yield { row: { ...row, command: resumeCommand(id, row.cwd, env, info) }, file };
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
