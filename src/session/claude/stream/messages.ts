// The parts of Claude Code's stream that Mullion reads. A message of any other shape is passed over.
import * as z from 'zod';
import { PERMISSION_MODES } from '../../state.ts';

/**
 * An optional field, also missing when malformed: one that a release has reshaped must not cost the rest of its
 * message.
 */
export const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const system = <Subtype extends string, Shape extends z.ZodRawShape>(subtype: Subtype, shape: Shape) =>
  z.object({ type: z.literal('system'), subtype: z.literal(subtype), ...shape });

const text = maybe(z.string());
const count = maybe(z.number());
export const uuids = maybe(z.array(z.string()));
const mode = maybe(z.enum(PERMISSION_MODES));

/** Protobuf field 8, nine bytes long. */
const NARRATION_FIELD = '\x42\x09narration';

/**
 * Whether a thinking block is narration. The stream also has `narration_block_indexes`, but Claude Code's files keep
 * only the signature that it comes from.
 */
const isNarration = (signature: string): boolean => Buffer.from(signature, 'base64').includes(NARRATION_FIELD);

const textBlock = z.object({ type: z.literal('text'), text: z.string() });
/** Narration, which is what Claude says between tool calls, is sent as thinking. From here on it is text. */
const thinkingBlock = z
  .object({ type: z.literal('thinking'), thinking: z.string(), signature: text })
  .transform(({ type, thinking, signature = '' }) =>
    isNarration(signature) ? { type: 'text' as const, text: thinking } : { type, thinking },
  );
const resultPart = z.object({ type: z.string(), text, tool_name: text });

export const contentBlock = z.discriminatedUnion('type', [
  textBlock,
  thinkingBlock,
  z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal('tool_result'),
    tool_use_id: z.string(),
    is_error: maybe(z.boolean()),
    content: maybe(z.union([z.string(), z.array(resultPart)])),
  }),
]);

const blocks = z.array(maybe(contentBlock)).transform((list) => list.filter((block) => block !== undefined));
const usage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
const modelUsage = maybe(z.record(z.string(), z.object({ costUSD: count, contextWindow: count })));

const systemMessage = z.discriminatedUnion('subtype', [
  system('init', { session_id: z.string(), model: text, permissionMode: mode }),
  system('session_state_changed', { state: z.string() }),
  system('status', { status: text, permissionMode: mode, compact_error: text }),
  system('compact_boundary', { uuid: text, compact_metadata: maybe(z.object({ post_tokens: count })) }),
  system('api_retry', {
    attempt: z.number(),
    max_retries: z.number(),
    error_status: count,
    error: text,
    usage_limit: maybe(z.object({ resets_at: z.number() })),
  }),
  system('background_tasks_changed', { tasks: z.array(z.unknown()) }),
  system('model_fallback', { content: z.string() }),
  system('local_command_output', { content: z.string() }),
  system('informational', { content: z.string(), level: text }),
  system('notification', { key: text, text: z.string(), priority: text }),
  system('hook_response', { hook_name: z.string(), outcome: text, exit_code: count, output: text }),
]);

export const claudeMessage = z.discriminatedUnion('type', [
  systemMessage,
  z.object({
    type: z.literal('assistant'),
    uuid: text,
    parent_tool_use_id: text,
    error: text,
    supersedes: uuids,
    message: z.object({ id: text, model: text, content: blocks, usage: maybe(usage) }),
  }),
  z.object({
    type: z.literal('user'),
    uuid: text,
    parent_tool_use_id: text,
    isReplay: maybe(z.boolean()),
    isSynthetic: maybe(z.boolean()),
    retracted_message_uuids: uuids,
    tool_use_result: z.unknown().optional(),
    message: z.object({ content: z.union([z.string(), blocks]) }),
  }),
  z.object({
    type: z.literal('stream_event'),
    // Null on every token of the main conversation, and catching a mismatch is slow.
    parent_tool_use_id: z.string().nullish(),
    event: z.object({ delta: z.object({ text, thinking: text }) }),
  }),
  z.object({
    type: z.literal('result'),
    is_error: maybe(z.boolean()),
    result: text,
    errors: maybe(z.array(z.string())),
    terminal_reason: text,
    api_error: text,
    api_error_status: count,
    user_message_uuids: uuids,
    total_cost_usd: count,
    modelUsage,
    model_usage_since_last_result: modelUsage,
  }),
  z.object({ type: z.literal('command_lifecycle'), command_uuid: z.string(), state: z.string() }),
  z.object({ type: z.literal('conversation_reset') }),
  z.object({
    type: z.literal('rate_limit_event'),
    rate_limit_info: z.object({
      status: z.string(),
      resetsAt: count,
      utilization: count,
      isUsingOverage: maybe(z.boolean()),
    }),
  }),
]);

export type ContentBlock = z.infer<typeof contentBlock>;
export type ClaudeMessage = z.infer<typeof claudeMessage>;
export type MessageOf<Type extends ClaudeMessage['type']> = Extract<ClaudeMessage, { type: Type }>;
