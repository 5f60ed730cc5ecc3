// What Claude Code had saved when its process ended.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { log } from '../../../system/log.ts';
import { configFolder } from '../../../system/paths.ts';
import type { Message } from '../../message.ts';
import type { SessionInfo } from '../../state.ts';
import { conversationFile, conversationIn, pathsInSync } from '../files.ts';
import { parseRawEntry, readLines } from './parser.ts';

/** Those of the messages that Claude will find in its conversation when that is resumed. Nothing if it can't be read. */
export function savedMessages(info: SessionInfo, messages: readonly Message[]): Message[] | undefined {
  const file = readConversation(info);
  if (!file) return undefined;
  const entries = entriesOf(file, messages);
  // Messages that waited together become one entry, under the last one's id.
  const isMerged = (line: string, { text }: Message): boolean =>
    line.includes(JSON.stringify(`${text}\n`).slice(1, -1));
  return messages.filter((message) => entries.some((line) => line.includes(message.id) || isMerged(line, message)));
}

/** Whether a file has a turn. Killed early, Claude Code leaves one with only its bookkeeping, and won't resume that. */
export async function canResume(path: string): Promise<boolean> {
  const isTurn = (line: string): boolean => ['user', 'assistant'].includes(parseRawEntry(line)?.type ?? '');
  for await (const lines of readLines(path)) if (lines.some(isTurn)) return true;
  return false;
}

/** The conversation, written to since that time, that holds one of the messages. */
export function findByMessages(info: SessionInfo, messages: readonly Message[], since: number): string | undefined {
  const projects = join(configFolder({ CLAUDE_CONFIG_DIR: info.claudeFolder }), 'projects');
  const hasOne = (path: string): boolean => {
    try {
      return statSync(path).mtimeMs >= since && entriesOf(readFileSync(path), messages).length > 0;
    } catch (error) {
      log.warn(`Can't read ${path}`, error);
      return false;
    }
  };
  const found = pathsInSync(projects)
    .flatMap(pathsInSync)
    .find((path) => path.endsWith('.jsonl') && hasOne(path));
  return found && conversationIn(found);
}

const entriesOf = (file: Buffer, messages: readonly Message[]): string[] =>
  messages.flatMap(({ id }) => linesWith(file, id).filter((line) => isEntryOf(id, line)));

/** A message is an entry of its own, or an attachment if it joined a turn. Other lines mention its id too. */
function isEntryOf(messageId: string, line: string): boolean {
  const entry = parseRawEntry(line);
  return (entry?.type === 'user' ? entry.uuid : entry?.attachment?.source_uuid) === messageId;
}

function readConversation({ claudeFolder, conversation }: SessionInfo): Buffer | undefined {
  try {
    const path = conversation && conversationFile({ CLAUDE_CONFIG_DIR: claudeFolder }, conversation);
    return path ? readFileSync(path) : Buffer.alloc(0);
  } catch (error) {
    log.warn(`Can't read the conversation ${conversation}`, error);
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
