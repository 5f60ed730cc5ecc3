import { readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Environment } from '../../../system/paths.ts';
import { configFolder } from '../files.ts';
import { type Gist, readGist } from './gist.ts';

export interface Conversation extends Gist {
  readonly id: string;
  readonly path: string;
  readonly changedAt: number;
}

const CONVERSATION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export const isConversationId = (id: string): boolean => CONVERSATION_ID.test(id);

/** By path. A search lists the conversations again at each key, and reads only those that have changed. */
const gists = new Map<string, { readonly changedAt: number; readonly gist: Promise<Gist | undefined> }>();

/** Every conversation that Claude Code has kept and that has something in it, newest first. */
export async function listConversations(env: Environment): Promise<Conversation[]> {
  const found: (Conversation | undefined)[] = [];
  for (const project of await pathsIn(join(configFolder(env), 'projects')))
    for (const path of await pathsIn(project)) found.push(await describeConversation(path));
  return found.filter((each) => each !== undefined).sort((one, other) => other.changedAt - one.changedAt);
}

/** Nothing for a file that is no conversation, or that has gone since it was listed. */
export async function describeConversation(path: string): Promise<Conversation | undefined> {
  const id = basename(path, '.jsonl');
  const file = isConversationId(id) ? await stat(path).catch(() => undefined) : undefined;
  if (!file?.isFile()) return undefined;
  const changedAt = file.mtimeMs;
  if (gists.get(path)?.changedAt !== changedAt)
    gists.set(path, { changedAt, gist: readGist(path, file.size).catch(() => undefined) });
  const gist = await gists.get(path)?.gist;
  return gist && { ...gist, id, path, changedAt };
}

export const pathsIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder).catch(() => [])).map((name) => join(folder, name));
