// Claude Code's own record of a conversation: a line for each entry, which names the entry before it.
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import { claudeMessage, type MessageOf, maybe } from '../stream/messages.ts';
import { readLines } from './lines.ts';

/** Anything that reached Claude as the user's turn, whoever wrote it. */
export interface Prompt {
  readonly kind: 'prompt';
  /** The id that it was sent under. One that joined a running turn is kept in an entry with another. */
  readonly id: string;
  readonly text: string;
  readonly images: number;
  readonly isFromUser: boolean;
}

export type Body =
  | Prompt
  /** One block of a reply. The blocks of one reply share `reply`. */
  | { readonly kind: 'assistant'; readonly reply: string | undefined; readonly message: MessageOf<'assistant'> }
  | { readonly kind: 'results'; readonly message: MessageOf<'user'> }
  | { readonly kind: 'error'; readonly text: string }
  | { readonly kind: 'compacted'; readonly tokens: number | undefined }
  | { readonly kind: 'hidden' };

export interface Entry {
  readonly uuid: string;
  readonly parent: string | undefined;
  readonly at: number;
  readonly cwd: string | undefined;
  /** A process that the SDK started wrote it, as Mullion's own do. */
  readonly isHosted: boolean;
  readonly body: Body;
}

/** A result's structured form repeats its text. Only the short ones say more: a checklist, or what was launched. */
const LONGEST_STRUCTURED_LINE = 64 * 1024;
const FIRST_TAIL_BYTES = 64 * 1024;
const HIDDEN: Body = { kind: 'hidden' };

const text = z.string().nullish();
const flag = z.boolean().nullish();
const content = z.union([z.string(), z.array(z.looseObject({ type: z.string(), text }))]);
const origin = z.object({ kind: text }).nullish();

const entryLine = z.object({
  type: z.string(),
  subtype: text,
  uuid: z.string(),
  parentUuid: text,
  logicalParentUuid: text,
  timestamp: text,
  cwd: text,
  entrypoint: text,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin: maybe(origin),
  content: maybe(z.string()),
  message: maybe(z.object({ id: text, content, usage: z.unknown().optional() })),
  toolUseResult: z.unknown().optional(),
  attachment: maybe(z.object({ type: z.string(), prompt: content.optional(), source_uuid: text, origin })),
  compactMetadata: maybe(z.object({ postTokens: z.number().optional() })),
});
type EntryLine = z.infer<typeof entryLine>;

/** The main conversation's entries in the order that they were written. A torn or foreign line is passed over. */
export async function readEntries(path: string, start = 0): Promise<Entry[]> {
  const entries: Entry[] = [];
  for await (const lines of readLines(path, start)) entries.push(...lines.flatMap(parseEntry));
  return entries;
}

/** The entries at the end of the file, from as far back as it takes to have enough. */
export async function readTail(
  path: string,
  isEnough: (entries: readonly Entry[]) => boolean,
): Promise<{ entries: Entry[]; isWhole: boolean }> {
  const { size } = await stat(path);
  for (let bytes = FIRST_TAIL_BYTES; ; bytes *= 4) {
    const entries = await readEntries(path, Math.max(0, size - bytes));
    if (bytes >= size || isEnough(entries)) return { entries, isWhole: bytes >= size };
  }
}

/** Rules out, unparsed, the calls and results that make up most of a file. */
export const maySpeak = (json: string): boolean =>
  !json.includes('"type":"tool_result"') && /"type":"(text|thinking|user|queued_command)"/.test(json);

export function parseEntry(json: string): Entry[] {
  // Most of a file's bytes are records of requests, which are not worth parsing.
  const line = json.includes('"parentUuid"') ? entryLine.safeParse(parseJson(json)).data : undefined;
  if (!line || line.isSidechain) return [];
  if (json.length > LONGEST_STRUCTURED_LINE) line.toolUseResult = undefined;
  return [
    {
      uuid: line.uuid,
      parent: line.parentUuid ?? line.logicalParentUuid ?? undefined,
      at: Date.parse(line.timestamp ?? '') || 0,
      cwd: line.cwd ?? undefined,
      isHosted: line.entrypoint === 'sdk-ts',
      body: line.isMeta || line.isCompactSummary ? HIDDEN : bodyOf(line),
    },
  ];
}

function bodyOf(line: EntryLine): Body {
  const { type, subtype, uuid, message, attachment } = line;
  if (subtype === 'compact_boundary') return { kind: 'compacted', tokens: line.compactMetadata?.postTokens };
  if (subtype === 'local_command') return promptOf(uuid, line.content ?? '');
  if (attachment?.type === 'queued_command')
    return promptOf(attachment.source_uuid ?? uuid, attachment.prompt ?? '', attachment.origin);
  if (!message) return HIDDEN;
  if (line.isApiErrorMessage) return { kind: 'error', text: textOf(message.content) };
  if (type === 'user' && countOf('tool_result', message.content) === 0)
    return promptOf(uuid, message.content, line.origin);
  const streamed = claudeMessage.safeParse({ type, uuid, message, tool_use_result: line.toolUseResult }).data;
  if (streamed?.type === 'assistant') return { kind: 'assistant', reply: message.id ?? undefined, message: streamed };
  return streamed?.type === 'user' ? { kind: 'results', message: streamed } : HIDDEN;
}

type Content = z.infer<typeof content>;

const promptOf = (id: string, parts: Content, from?: z.infer<typeof origin>): Prompt => ({
  kind: 'prompt',
  id,
  text: textOf(parts),
  images: countOf('image', parts),
  isFromUser: (from?.kind ?? 'human') === 'human',
});

const textOf = (parts: Content): string =>
  typeof parts === 'string' ? parts : parts.flatMap((part) => part.text ?? []).join('\n');

const countOf = (type: string, parts: Content): number =>
  typeof parts === 'string' ? 0 : parts.filter((part) => part.type === type).length;
