import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../../system/paths.ts';
import { configFolder } from '../../../system/paths.ts';
import { parseJson } from '../../../text/json.ts';
import type { Message } from '../../message.ts';
import type { SessionInfo } from '../../state.ts';
import { conversationFile } from '../files.ts';
import { readLines } from './lines.ts';

/** A message is an entry of its own, or an attachment if it joined a turn. Other lines mention its id too. */
const messageEntry = z.union([
  z.object({ type: z.literal('user'), uuid: z.string() }).transform(({ uuid }) => uuid),
  z.object({ attachment: z.object({ source_uuid: z.string() }) }).transform(({ attachment }) => attachment.source_uuid),
]);

const turnEntry = z.object({ type: z.enum(['user', 'assistant']) });

/** Those of the messages that Claude will find in its conversation when that is resumed. Nothing if there's no telling. */
export function savedMessages(info: SessionInfo, messages: readonly Message[]): Message[] | undefined {
  const file = readConversation(info);
  if (!file) return undefined;
  const entries = entriesOf(file, messages);
  // Messages that waited together become one entry, under the last one's id.
  const isMerged = (line: string, { text }: Message): boolean =>
    line.includes(JSON.stringify(`${text}\n`).slice(1, -1));
  return messages.filter((message) => entries.some((line) => line.includes(message.id) || isMerged(line, message)));
}

/** Killed early, Claude Code leaves a file with only its own bookkeeping, and then refuses to resume it. */
export async function canResume(env: Environment, conversation: string): Promise<boolean> {
  const path = conversationFile(env, conversation);
  if (!path) return false;
  for await (const lines of readLines(path))
    if (lines.some((line) => turnEntry.safeParse(parseJson(line)).success)) return true;
  return false;
}

/** The conversation, written to since that time, that holds one of the messages. */
export function conversationWith(info: SessionInfo, messages: readonly Message[], since: number): string | undefined {
  const projects = join(configFolder({ CLAUDE_CONFIG_DIR: info.claudeFolder }), 'projects');
  const holdsOne = (path: string): boolean => {
    try {
      return statSync(path).mtimeMs >= since && entriesOf(readFileSync(path), messages).length > 0;
    } catch {
      return false;
    }
  };
  const found = pathsIn(projects)
    .flatMap(pathsIn)
    .find((path) => path.endsWith('.jsonl') && holdsOne(path));
  return found && basename(found, '.jsonl');
}

function pathsIn(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

const entriesOf = (file: Buffer, messages: readonly Message[]): string[] =>
  messages.flatMap(({ id }) =>
    linesWith(file, id).filter((line) => messageEntry.safeParse(parseJson(line)).data === id),
  );

function readConversation({ claudeFolder, conversation }: SessionInfo): Buffer | undefined {
  try {
    const path = conversation && conversationFile({ CLAUDE_CONFIG_DIR: claudeFolder }, conversation);
    return path ? readFileSync(path) : Buffer.alloc(0);
  } catch {
    return undefined;
  }
}

function linesWith(file: Buffer, text: string): string[] {
  const lines: string[] = [];
  for (let at = file.indexOf(text); at !== -1; ) {
    const end = file.indexOf('\n', at);
    if (end === -1) break;
    lines.push(file.toString('utf8', file.lastIndexOf('\n', at) + 1, end));
    at = file.indexOf(text, end);
  }
  return lines;
}
