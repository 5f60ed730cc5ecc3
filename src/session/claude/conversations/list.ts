// The list of a profile's conversations. Each one's header comes from the two ends of its file, and is cached.
import { stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { logFailure } from '../../../system/log.ts';
import { configFolder, type Environment } from '../../../system/paths.ts';
import { oneLine } from '../../../text/format.ts';
import { messageLabel } from '../../message.ts';
import { isConversationFile, logUnreadable, pathsIn } from '../files.ts';
import { messageOf, parseEntry } from './entries.ts';
import { parseLines, parseTitle, readFrom, readLines, readTail } from './parser.ts';

interface FileStats {
  readonly path: string;
  readonly modifiedAt: number;
  readonly size: number;
}

export interface Header extends FileStats {
  readonly cwd: string;
  readonly title: string;
  /** The time of its last entry. `modifiedAt` is never earlier, and is much later once the file has been renewed. */
  readonly usedAt: number;
}

interface Opening {
  readonly cwd: string;
  readonly text: string;
}

const BATCH_SIZE = 8;
const LONGEST_PROJECT_NAME = 200;
/** Claude Code writes a title again after each turn, so the end of the file has it. */
const END_BYTES = 64 * 1024;
/** A conversation may open with `/clear` or `/model`. This many lines are read in the hope of a message that says more. */
const OPENING_LINES = 200;

/** By path. A search lists the conversations again at each key, and reads only those that have changed. */
const headerCache = new Map<string, { readonly modifiedAt: number; readonly header: Promise<Header | undefined> }>();

/** Those of the folder `near`, then the rest, each with the last used first. `otherPaths` are from other profiles. */
export async function* listHeaders(
  env: Environment,
  near: string,
  otherPaths: readonly string[],
): AsyncGenerator<Header> {
  const projects = await pathsIn(join(configFolder(env), 'projects'));
  const paths = [...(await Promise.all(projects.map(pathsIn))).flat(), ...otherPaths];
  const files = (await Promise.all(paths.map(statConversation))).filter((file) => file !== undefined);
  // Claude Code names a project's folder after its path, and shortens a long name.
  const project = near.replace(/[^a-z\d]/gi, '-').slice(0, LONGEST_PROJECT_NAME);
  const { own = [], rest = [] } = Object.groupBy(files, ({ path }) =>
    basename(dirname(path)).slice(0, LONGEST_PROJECT_NAME) === project ? 'own' : 'rest',
  );
  yield* lastUsedFirst(own);
  yield* lastUsedFirst(rest);
}

/**
 * Sorts lazily. Files are read with the last modified first, and none was used after it was modified, so a header is
 * yielded as soon as it is as new as the next unread file.
 */
async function* lastUsedFirst(files: readonly FileStats[]): AsyncGenerator<Header> {
  const unread = files.toSorted((one, other) => other.modifiedAt - one.modifiedAt);
  const pending: Header[] = [];
  while (unread.length > 0) {
    const batch = await Promise.all(unread.splice(0, BATCH_SIZE).map(cachedHeader));
    pending.push(...batch.filter((header) => header !== undefined));
    pending.sort((one, other) => other.usedAt - one.usedAt);
    const newestUnread = unread[0]?.modifiedAt ?? -Infinity;
    yield* pending.splice(0, pending.findLastIndex(({ usedAt }) => usedAt >= newestUnread) + 1);
  }
}

/** Nothing for a file that is no conversation, or that has gone since it was listed. */
export async function readHeader(path: string): Promise<Header | undefined> {
  const file = await statConversation(path);
  return file && cachedHeader(file);
}

async function statConversation(path: string): Promise<FileStats | undefined> {
  if (!isConversationFile(path)) return undefined;
  const stats = await stat(path).catch((error) => logUnreadable(path, error));
  return stats?.isFile() ? { path, modifiedAt: stats.mtimeMs, size: stats.size } : undefined;
}

function cachedHeader(file: FileStats): Promise<Header | undefined> {
  const { path, modifiedAt } = file;
  const cached = headerCache.get(path);
  if (cached?.modifiedAt === modifiedAt) return cached.header.then((header) => header && { ...header, ...file });
  const header = buildHeader(file).catch(logFailure('warn', `Can't read ${path}`));
  headerCache.set(path, { modifiedAt, header });
  return header;
}

async function buildHeader(file: FileStats): Promise<Header | undefined> {
  const { path, size, modifiedAt } = file;
  const opening = await readOpening(path);
  if (!opening) return undefined;
  const end = await readFrom(path, (line) => line, Math.max(0, size - END_BYTES));
  const titles = parseLines(end, parseTitle);
  const latest = (key: 'customTitle' | 'aiTitle'): string | undefined => titles.findLast((each) => key in each)?.[key];
  const title = oneLine(latest('customTitle') || latest('aiTitle') || opening.text);
  const usedAt = end.toReversed().values().map(timeOf).find(Boolean) ?? (await readTail(path, timeOf)).lines.at(-1);
  return { ...file, cwd: opening.cwd, title, usedAt: Math.min(usedAt ?? modifiedAt, modifiedAt) };
}

const timeOf = (line: string): number | undefined => parseEntry(line)?.at || undefined;

/** The first message that is no command, else a command. */
async function readOpening(path: string): Promise<Opening | undefined> {
  let command: Opening | undefined;
  let count = 0;
  for await (const lines of readLines(path))
    for (const line of lines) {
      if (++count > OPENING_LINES && command) return command;
      const { body, cwd } = parseEntry(line) ?? {};
      const message = body?.kind === 'prompt' ? messageOf(body) : undefined;
      if (!message || !cwd) continue;
      const text = oneLine(messageLabel(message) || 'An image');
      if (!/^[/!]/.test(text)) return { cwd, text };
      command = { cwd, text };
    }
  return command;
}
