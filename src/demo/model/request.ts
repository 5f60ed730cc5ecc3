// Parses a request to the Messages API into what a script can look at.
import * as z from 'zod';

const block = z.looseObject({
  type: z.string(),
  text: z.string().optional(),
  content: z.unknown().optional(),
  is_error: z.boolean().optional(),
});

const content = z.union([z.string().transform((text): Block[] => [{ type: 'text', text }]), z.array(block)]);

const body = z.looseObject({
  model: z.string(),
  stream: z.boolean().default(false),
  system: content.default([]),
  tools: z.array(z.looseObject({ name: z.string() })).default([]),
  messages: z.array(z.object({ role: z.string(), content })),
});

type Block = z.infer<typeof block>;

export interface Turn {
  readonly role: string;
  /** Its text blocks, without tool results. */
  readonly texts: readonly string[];
  readonly toolResults: readonly string[];
  /** How many of those results are errors or refusals. */
  readonly toolErrors: number;
}

/** What the model read in one request. */
export interface ModelRequest {
  readonly model: string;
  readonly system: string;
  /** The names of the tools on offer. */
  readonly tools: readonly string[];
  readonly turns: readonly Turn[];
  /** The whole conversation, with tool results. */
  readonly text: string;
  /** The part of `text` that came after the model's last reply. */
  readonly latest: string;
  /** How many calls of the model's last reply failed or were refused. */
  readonly toolErrors: number;
  /** The JSON as it was sent, with every string content as a list of blocks. */
  readonly body: z.infer<typeof body>;
}

export function parseRequest(json: unknown): ModelRequest {
  const parsed = body.parse(json);
  const turns = parsed.messages.map(({ role, content }) => ({
    role,
    texts: textsOf(content),
    toolResults: content.filter(({ type }) => type === 'tool_result').map(resultText),
    toolErrors: content.filter(({ is_error }) => is_error).length,
  }));
  const latest = turns.slice(turns.findLastIndex(isReply) + 1);
  return {
    model: parsed.model,
    system: textsOf(parsed.system).join('\n'),
    tools: parsed.tools.map(({ name }) => name),
    turns,
    text: joinTurns(turns),
    latest: joinTurns(latest),
    toolErrors: latest.reduce((sum, turn) => sum + turn.toolErrors, 0),
    body: parsed,
  };
}

export const isReply = (turn: Turn): boolean => turn.role === 'assistant';

const textsOf = (blocks: readonly Block[]): string[] => blocks.flatMap(({ text }) => text ?? []);

const resultText = (result: Block): string => textsOf(content.parse(result.content ?? [])).join('\n');

const joinTurns = (turns: readonly Turn[]): string =>
  turns.flatMap(({ toolResults, texts }) => [...toolResults, ...texts]).join('\n');
