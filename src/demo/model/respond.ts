// Writes a scripted reply as the Messages API would, streamed or whole.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelRequest } from './request.ts';
import type { Reply, ToolUse } from './scripts.ts';
import { Hold } from './scripts.ts';

const CHARACTERS_PER_TOKEN = 4;

const SIGNATURE = 'scripted';
const protobuf = (field: number, body: Buffer): Buffer => Buffer.from([(field << 3) | 2, body.length, ...body]);
/** Claude Code knows narration by this word, three fields deep in a thinking block's signature. */
const NARRATION_SIGNATURE = protobuf(2, protobuf(1, protobuf(8, Buffer.from('narration')))).toString('base64');

const ERROR_TYPES: Readonly<Record<number, string>> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

interface ApiEvent {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** A content block: how it opens in a stream, the deltas that fill it, and how it looks once whole. */
interface Block {
  readonly start: object;
  readonly deltas: readonly (object | Hold)[];
  readonly whole: object;
}

export async function respond(response: ServerResponse, request: ModelRequest, reply: Reply): Promise<void> {
  await reply.hold?.pass();
  if (reply.delay) await sleep(reply.delay);
  response.setHeaders(new Headers(reply.headers));
  if (reply.error) return sendError(response, reply.error.status, reply.error.message);
  if (!request.body.stream) return sendJson(response, 200, messageOf(request, reply, blocksOf(reply)));

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const event of eventsOf(request, reply)) {
    if (response.destroyed) return;
    response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }
  // A response holds its writes back until the next tick. Ending the socket then sends them, which destroying it would not.
  if (reply.reset) setImmediate(() => response.socket?.end());
  else response.end();
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function sendError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } });
}

export const inputTokens = ({ system, text }: ModelRequest): number => tokensIn(system) + tokensIn(text);

const tokensIn = (text: string): number => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

async function* eventsOf(request: ModelRequest, reply: Reply): AsyncGenerator<ApiEvent> {
  const blocks = blocksOf(reply);
  const { stop_reason, ...message } = messageOf(request, reply, blocks);
  yield { type: 'message_start', message: { ...message, content: [] } };
  for (const [index, { start, deltas }] of blocks.entries()) {
    yield { type: 'content_block_start', index, content_block: start };
    for (const delta of deltas) {
      if (delta instanceof Hold) await delta.pass();
      else yield { type: 'content_block_delta', index, delta };
      if ('text' in delta) reply.onPiece?.(String(delta.text));
      if (reply.pace) await sleep(reply.pace.every);
    }
    if (reply.reset === 'in-block' && index === blocks.length - 1) return;
    yield { type: 'content_block_stop', index };
  }
  if (reply.reset) return;
  yield { type: 'message_delta', delta: { stop_reason }, usage: message.usage };
  yield { type: 'message_stop' };
}

function messageOf(request: ModelRequest, reply: Reply, blocks: readonly Block[]): ApiEvent {
  const content = blocks.map(({ whole }) => whole);
  return {
    type: 'message',
    id: newId('msg'),
    role: 'assistant',
    model: request.model,
    content,
    stop_reason: reply.stop ?? (reply.tools?.length ? 'tool_use' : 'end_turn'),
    usage: { input_tokens: inputTokens(request), output_tokens: tokensIn(JSON.stringify(content)) },
  };
}

const blocksOf = ({ thinking, narration, text, tools = [], pace }: Reply): Block[] => [
  ...(thinking ? [thinkingBlock(thinking, SIGNATURE, pace)] : []),
  ...(narration ? [thinkingBlock(narration, NARRATION_SIGNATURE, pace)] : []),
  ...(text ? [textBlock([text].flat(), pace)] : []),
  ...tools.map(toolBlock),
];

function thinkingBlock(thinking: string, signature: string, pace: Reply['pace']): Block {
  const pieces = split(thinking, pace).map((piece) => ({ type: 'thinking_delta', thinking: piece }));
  return {
    start: { type: 'thinking', thinking: '' },
    deltas: [...pieces, { type: 'signature_delta', signature }],
    whole: { type: 'thinking', thinking, signature },
  };
}

function textBlock(parts: readonly (string | Hold)[], pace: Reply['pace']): Block {
  return {
    start: { type: 'text', text: '' },
    deltas: parts.flatMap((part): Block['deltas'] =>
      part instanceof Hold ? [part] : split(part, pace).map((text) => ({ type: 'text_delta', text })),
    ),
    whole: { type: 'text', text: parts.filter((part) => typeof part === 'string').join('') },
  };
}

function toolBlock({ name, input }: ToolUse): Block {
  const start = { type: 'tool_use', id: newId('toolu'), name, input: {} };
  return {
    start,
    deltas: [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }],
    whole: { ...start, input },
  };
}

const split = (text: string, pace: Reply['pace']): string[] =>
  pace ? (text.match(new RegExp(`.{1,${pace.characters}}`, 'gsu')) ?? []) : [text];

const newId = (kind: string): string => `${kind}_${randomUUID().replaceAll('-', '')}`;
