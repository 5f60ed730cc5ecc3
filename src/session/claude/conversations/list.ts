import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../../../system/paths.ts';
import { configFolder } from '../../../system/paths.ts';
import { conversationIn } from '../files.ts';
import { type ConversationHeader, readHeader } from './header.ts';

interface File {
  readonly id: string;
  readonly path: string;
  readonly changedAt: number;
  readonly size: number;
}

export type Conversation = File & ConversationHeader;

const READ_AT_ONCE = 8;
const LONGEST_PROJECT_NAME = 200;
const CONVERSATION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const isConversationId = (id: string): boolean => CONVERSATION_ID.test(id);

/** By path. A search lists the conversations again at each key, and reads only those that have changed. */
const headerCache = new Map<
  string,
  { readonly changedAt: number; readonly header: Promise<ConversationHeader | undefined> }
>();

/**
 * Every conversation that Claude Code has kept and that has something in it: those from the folder `near`, then the
 * rest, each newest first. Files are read only as far as the caller goes on asking. `morePaths` are from other profiles.
 */
export async function* listConversations(
  env: Environment,
  near: string,
  morePaths: readonly string[] = [],
): AsyncGenerator<Conversation> {
  const projects = await pathsIn(join(configFolder(env), 'projects'));
  const paths = [...(await Promise.all(projects.map(pathsIn))).flat(), ...morePaths];
  const files = (await Promise.all(paths.map(fileAt))).filter((file) => file !== undefined);
  // Claude Code names a project's folder after its path, and shortens a long name.
  const project = near.replace(/[^a-z\d]/gi, '-').slice(0, LONGEST_PROJECT_NAME);
  const isNear = ({ path }: File): number => Number(basename(dirname(path)).slice(0, LONGEST_PROJECT_NAME) === project);
  files.sort((one, other) => isNear(other) - isNear(one) || other.changedAt - one.changedAt);
  for (let start = 0; start < files.length; start += READ_AT_ONCE) {
    const batch = await Promise.all(files.slice(start, start + READ_AT_ONCE).map(describe));
    yield* batch.filter((conversation) => conversation !== undefined);
  }
}

/** Nothing for a file that is no conversation, or that has gone since it was listed. */
export async function describeConversation(path: string): Promise<Conversation | undefined> {
  const file = await fileAt(path);
  return file && describe(file);
}

async function fileAt(path: string): Promise<File | undefined> {
  const id = conversationIn(path);
  const facts = isConversationId(id) && path.endsWith('.jsonl') ? await stat(path).catch(() => undefined) : undefined;
  return facts?.isFile() ? { id, path, changedAt: facts.mtimeMs, size: facts.size } : undefined;
}

async function describe(file: File): Promise<Conversation | undefined> {
  const { path, changedAt, size } = file;
  if (headerCache.get(path)?.changedAt !== changedAt)
    headerCache.set(path, { changedAt, header: readHeader(path, size).catch(() => undefined) });
  const header = await headerCache.get(path)?.header;
  return header && { ...header, ...file };
}

export const pathsIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
