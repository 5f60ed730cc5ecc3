// The parser for Claude Code's conversation files, a subagent's too: JSON lines of several kinds. A file may run to
// hundreds of megabytes, so it is read in chunks or from its end, and a line is parsed only if it looks like the kind wanted.
import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';
import { maybe } from '../stream/messages.ts';

const CHUNK_BYTES = 64 * 1024;
const FIRST_TAIL_BYTES = 64 * 1024;
/** Far beyond any entry. A longer line is damage, and would end by outgrowing a string. */
const LONGEST_LINE = 2 ** 27;
/** A result's structured form repeats its text. Only the short ones say more: a checklist, or what was launched. */
const LONGEST_STRUCTURED_LINE = 64 * 1024;

const text = z.string().nullish();
const flag = z.boolean().nullish();
const block = z.looseObject({ type: z.string(), text, id: text, tool_use_id: text });
const content = z.union([z.string(), z.array(block)]);
const origin = z.object({ kind: text }).nullish();

/** A step of the conversation, which names the one before it. */
const entry = z.object({
  type: z.string(),
  subtype: text,
  uuid: z.string(),
  parentUuid: text,
  logicalParentUuid: text,
  timestamp: text,
  cwd: text,
  entrypoint: text,
  version: maybe(text),
  /** The name of the conversation's plan file. */
  slug: maybe(text),
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  origin: maybe(origin),
  content: maybe(z.string()),
  message: maybe(z.object({ id: text, model: maybe(text), content, usage: z.unknown().optional() })),
  toolUseResult: z.unknown().optional(),
  attachment: maybe(
    z.object({ type: z.string(), prompt: content.optional(), source_uuid: text, planFilePath: text, origin }),
  ),
  compactMetadata: maybe(z.object({ postTokens: z.number().optional() })),
});

/** A snapshot is written for each message, and a delta for each file that Claude first edits after that message. */
const checkpoint = z.discriminatedUnion('type', [
  z.looseObject({ type: z.literal('file-history-snapshot'), snapshot: z.looseObject({ messageId: z.string() }) }),
  z.looseObject({ type: z.literal('file-history-delta'), snapshotMessageId: z.string() }),
]);

export type RawEntry = z.infer<typeof entry>;
export type Content = z.infer<typeof content>;
export type Checkpoint = z.infer<typeof checkpoint>;

/** Gives nothing for a line that is torn, or of another kind. */
type LineParser<Line> = (json: string) => Line | undefined;

const lineParser =
  <Line>(looksRight: (json: string) => boolean, schema: z.ZodType<Line>): LineParser<Line> =>
  (json) =>
    looksRight(json) ? schema.safeParse(parseJson(json)).data : undefined;

const hasType = (...prefixes: string[]): ((json: string) => boolean) => {
  const starts = prefixes.map((prefix) => `{"type":"${prefix}`);
  return (json) => starts.some((start) => json.startsWith(start));
};

const parseWholeEntry = lineParser((json) => json.includes('"parentUuid"'), entry);

export const parseRawEntry: LineParser<RawEntry> = (json) => {
  const parsed = parseWholeEntry(json);
  if (parsed && json.length > LONGEST_STRUCTURED_LINE) parsed.toolUseResult = undefined;
  return parsed;
};

export const parseCheckpoint = lineParser(hasType('file-history-'), checkpoint);

export const parseTitle = lineParser(
  hasType('custom-title"', 'ai-title"'),
  z.object({ customTitle: z.string(), aiTitle: z.string() }).partial(),
);

export const parseCost = lineParser(hasType('cost-state"'), z.object({ totalCostUSD: z.number() }));

/** Written by a rewind: the conversation goes on from this entry, and not from the last. */
export const parseLeaf = lineParser(
  hasType('last-prompt"'),
  z.object({ explicit: z.literal(true), leafUuid: z.string() }),
);

export const parseLines = <Line>(lines: readonly string[], parse: LineParser<Line>): Line[] =>
  lines.map((json) => parse(json)).filter((line) => line !== undefined);

/** Rules out, unparsed, the tool calls and results that make up most of a file. */
export const mayHaveText = (json: string): boolean =>
  !json.includes('"type":"tool_result"') && /"type":"(text|thinking|user|queued_command)"/.test(json);

export const blocksOf = (parts: Content): z.infer<typeof block>[] =>
  typeof parts === 'string' ? [{ type: 'text', text: parts }] : parts;

/** The lines of one kind, from a byte on. */
export async function readFrom<Line>(path: string, parse: LineParser<Line>, start = 0): Promise<Line[]> {
  const parsed: Line[] = [];
  for await (const lines of readLines(path, start)) parsed.push(...parseLines(lines, parse));
  return parsed;
}

/** The last lines of one kind, from as far back as it takes to have enough. */
export async function readTail<Line>(
  path: string,
  parse: LineParser<Line>,
  isEnough: (lines: readonly Line[]) => boolean = ({ length }) => length > 0,
): Promise<{ lines: Line[]; isWhole: boolean }> {
  const { size } = await stat(path);
  for (let bytes = FIRST_TAIL_BYTES; ; bytes *= 4) {
    const lines = await readFrom(path, parse, Math.max(0, size - bytes));
    if (bytes >= size || isEnough(lines)) return { lines, isWhole: bytes >= size };
  }
}

/** A file's lines from a byte on, a chunk's worth at a time, so that other work goes on between them. */
export async function* readLines(path: string, start = 0): AsyncGenerator<string[]> {
  yield* splitLines(createReadStream(path, { start, encoding: 'utf8', highWaterMark: CHUNK_BYTES }));
}

/** At most so many bytes from one end of a file. */
export function readBytesSync(path: string, bytes: number, side: 'start' | 'end'): Buffer {
  const file = openSync(path, 'r');
  try {
    const { size } = fstatSync(file);
    const buffer = Buffer.alloc(Math.min(size, bytes));
    readSync(file, buffer, { position: side === 'start' ? 0 : size - buffer.length });
    return buffer;
  } finally {
    closeSync(file);
  }
}

/** Splits at newlines only. `readline` would also split at U+2028, which JSON leaves unescaped. */
export async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string[]> {
  let unfinished = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    if (unfinished.length > LONGEST_LINE) unfinished = '';
    yield lines;
  }
  yield [unfinished];
}
