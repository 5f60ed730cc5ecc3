// Where the files of a Claude Code profile are, and how its JSON files are read and changed.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeFileSync } from 'atomically';
import pRetry from 'p-retry';
import * as z from 'zod';
import { log } from '../../system/log.ts';
import { configFolder, type Environment, homeOf } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { parseJson } from '../../text/json.ts';
import { isConversationId } from '../conversations.ts';

/** Where Claude Code keeps a conversation, whichever folder it was begun in. */
export function conversationFile(env: Environment, conversation: string): string | undefined {
  const projects = join(configFolder(env), 'projects');
  if (!existsSync(projects)) return undefined;
  return readdirSync(projects)
    .map((project) => join(projects, project, `${conversation}.jsonl`))
    .find(existsSync);
}

/** The id of the conversation that a file holds. */
export const conversationIn = (path: string): string => basename(path, '.jsonl');

export const isConversationFile = (path: string): boolean =>
  path.endsWith('.jsonl') && isConversationId(conversationIn(path));

/** The folders of a profile that have a conversation's file checkpoints and its checklist, under its id. */
export const CONVERSATION_FOLDERS = ['file-history', 'tasks'];

/** Where Claude Code keeps the account, and the answers that its own UI was given. */
export const globalConfigFile = (env: Environment): string =>
  join(env.CLAUDE_CONFIG_DIR || homeOf(env), '.claude.json');

/** Logs a failed read, unless the file is only missing: Claude Code makes and deletes its files as it goes. */
export function logUnreadable(path: string, error: unknown): undefined {
  const { code } = error as NodeJS.ErrnoException;
  if (code !== 'ENOENT' && code !== 'ENOTDIR') log.warn(`Can't read ${path}`, error);
}

/** Empty for a folder that can't be read. */
export async function pathsIn(folder: string): Promise<string[]> {
  const names = await readdir(folder).catch((error) => logUnreadable(folder, error));
  return names?.map((name) => join(folder, name)) ?? [];
}

export function pathsInSync(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch (error) {
    logUnreadable(folder, error);
    return [];
  }
}

/** An empty object for a file that is missing or blank, and nothing for one that can't be read as JSON. */
export function readJsonFile(path: string): unknown {
  try {
    return parseJson(new TextDecoder().decode(readFileSync(path)).trim() || '{}');
  } catch (error) {
    logUnreadable(path, error);
    return existsSync(path) ? undefined : {};
  }
}

/** Changes one of Claude Code's files through `schema`, which must be loose. A file that doesn't fit it is left alone. */
export function updateJsonFile<Value>(path: string, schema: z.ZodType<Value>, change: (value: Value) => Value): void {
  const { success, data } = schema.safeParse(readJsonFile(path));
  if (!success) throw new Refusal(`${path} is not valid.`);
  writeFileSync(path, `${JSON.stringify(change(data), null, 2)}\n`, existsSync(path) ? {} : { mode: 0o600 });
}

const LOCK_RETRY = { retries: 39, minTimeout: 50, factor: 1 };

/** Runs `action` under the lock that each Claude Code takes to rewrite its global config: a folder beside the file. */
export async function withFileLock(path: string, action: () => void): Promise<void> {
  const lock = `${path}.lock`;
  await pRetry(() => mkdirSync(lock), {
    ...LOCK_RETRY,
    shouldRetry: ({ error }) => (error as NodeJS.ErrnoException).code === 'EEXIST',
  });
  try {
    action();
  } finally {
    rmdirSync(lock);
  }
}

const trustRecord = z.object({
  projects: z.record(
    z.string(),
    z.object({ hasTrustDialogAccepted: z.boolean() }).catch({ hasTrustDialogAccepted: false }),
  ),
});

/** The folders that the user has trusted in Claude Code's own UI. */
export function trustedFolders(env: Environment): string[] {
  const record = trustRecord.safeParse(readJsonFile(globalConfigFile(env))).data;
  return Object.entries(record?.projects ?? {}).flatMap(([folder, project]) =>
    project.hasTrustDialogAccepted ? [folder] : [],
  );
}
