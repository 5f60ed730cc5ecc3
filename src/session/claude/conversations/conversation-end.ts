import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod';
import { newestToolId, type Said, stampOf } from '../../../gate/stamp.ts';
import type { Environment } from '../../../system/paths.ts';
import { parseJson } from '../../../text/json.ts';
import { conversationFile } from '../files.ts';

export interface ConversationEnd {
  readonly stamp: string;
  /** The last messages, oldest first. */
  readonly said: readonly Said[];
  /** Whether an entry is on disk yet. Claude Code writes its transcript a little after it speaks. */
  includes(entry: string): boolean;
}

/** Transcripts reach hundreds of megabytes, so the tail is read, and a longer one only if that holds no tool call. */
const TAIL_BYTES = [2 ** 18, 2 ** 22, 2 ** 26];

const LOCAL_COMMAND = /^<(command-name|local-command-std(out|err))>/;

const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  tool_use_id: z.string().optional(),
});

const spoken = z.object({
  type: z.enum(['user', 'assistant']),
  uuid: z.string().optional(),
  isCompactSummary: z.boolean().optional(),
  isSidechain: z.literal(false).optional(),
  isMeta: z.literal(false).optional(),
  message: z.object({ content: z.union([z.string(), z.array(block)]) }),
});

/** Where Claude Code's own record of a conversation ends, or nothing if it has none. */
export function readConversationEnd(env: Environment, conversation: string): ConversationEnd | undefined {
  const path = conversationFile(env, conversation);
  if (!path) return undefined;
  let end: ConversationEnd | undefined;
  for (const bytes of TAIL_BYTES) {
    const tail = readTail(path, bytes);
    const said = tail.toString().split('\n').flatMap(parseSaid);
    const stamp = stampOf(said);
    end = stamp === undefined ? undefined : { stamp, said, includes: (entry) => tail.includes(`"uuid":"${entry}"`) };
    if (tail.length < bytes || newestToolId(said)) break;
  }
  return end;
}

function readTail(path: string, bytes: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const tail = Buffer.alloc(Math.min(size, bytes));
    readSync(file, tail, { position: size - tail.length });
    return tail;
  } finally {
    closeSync(file);
  }
}

function parseSaid(line: string): Said[] {
  const entry = spoken.safeParse(parseJson(line)).data;
  if (!entry) return [];
  const { content } = entry.message;
  const parts: z.infer<typeof block>[] = typeof content === 'string' ? [{ type: 'text', text: content }] : content;
  const text = parts.map((part) => part.text ?? '').join('');
  const toolIds = parts.flatMap((part) => (part.type === 'tool_use' ? part.id : part.tool_use_id) ?? []);
  const isLocal = entry.type === 'user' && (entry.isCompactSummary || LOCAL_COMMAND.test(text));
  return [{ role: entry.type, text, toolIds, id: entry.uuid, isLocal }];
}
