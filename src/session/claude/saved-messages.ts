import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { parseJson } from '../../text/json.ts';
import type { Message } from '../message.ts';
import type { SessionInfo } from '../state.ts';
import { conversationFile } from './files.ts';

/** A message is an entry of its own, or an attachment if it joined a turn. Other lines mention its id too. */
const messageEntry = z.union([
  z.object({ type: z.literal('user'), uuid: z.string() }).transform(({ uuid }) => uuid),
  z.object({ attachment: z.object({ source_uuid: z.string() }) }).transform(({ attachment }) => attachment.source_uuid),
]);

/** Those of the messages that Claude will find in its conversation when that is resumed. Nothing if there's no telling. */
export function savedMessages(info: SessionInfo, messages: readonly Message[]): Message[] | undefined {
  const file = readConversation(info);
  if (!file) return undefined;
  const entries = messages.flatMap(({ id }) =>
    linesWith(file, id).filter((line) => messageEntry.safeParse(parseJson(line)).data === id),
  );
  // Messages that waited together become one entry, under the last one's id.
  const isMerged = (line: string, { text }: Message): boolean =>
    line.includes(JSON.stringify(`${text}\n`).slice(1, -1));
  return messages.filter((message) => entries.some((line) => line.includes(message.id) || isMerged(line, message)));
}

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
