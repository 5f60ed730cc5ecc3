// Translates `assistant` and `user` messages: text, thinking, tool calls and their results.
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import type { SessionEvent } from '../../events.ts';
import type { TextItem, ToolResult } from '../../items.ts';
import type { SessionState } from '../../state.ts';
import { structuredResultOf } from '../edits.ts';
import { toolCallOf } from '../tools.ts';
import { checklistEvents } from './checklist.ts';
import type { ContentBlock, MessageOf } from './messages.ts';

type ResultBlock = Extract<ContentBlock, { type: 'tool_result' }>;

const SCHEDULING_TOOLS = ['CronCreate', 'ScheduleWakeup'];
const NO_OUTPUT = /^\(\w+ completed with no output\)$/;
const INTERRUPTED = /^(The user doesn't want to proceed with this tool use|\[Request interrupted by user)/;
const COMMAND_OUTPUT = /^<local-command-std(out|err)>([\s\S]*)<\/local-command-std\1>$/;
/** A phrase in each of the notes with which Claude Code has Claude go on with a response that broke off. */
const CONTINUE = 'Resume directly';
/** The model of a message that Claude Code wrote itself. */
const SYNTHETIC_MODEL = '<synthetic>';

/** A result that Claude reads as JSON, and that has a sentence for a person. */
const resultWithMessage = z.object({ success: z.boolean(), message: z.string() });

export function translateAssistant(
  { message, uuid, error, supersedes }: MessageOf<'assistant'>,
  state: SessionState,
): SessionEvent[] {
  const retracted = retractionEvents(supersedes);
  // An API error is worded as a reply, and the result that follows reports it as the failure that it is.
  if (error) return retracted;
  // After `/compact`, what earlier commands printed is sent again.
  if (
    message.model === SYNTHETIC_MODEL &&
    state.items.some((item) => item.kind === 'text' && uuid && item.entry === uuid)
  )
    return [];
  const resumed: SessionEvent[] = state.activity ? [{ type: 'activity', activity: null }] : [];
  const source = { entry: uuid, response: message.model === SYNTHETIC_MODEL ? undefined : message.id };
  const content = message.content.flatMap((block) => blockEvents(block, source, state));
  const contextTokens = Object.values(message.usage ?? {}).reduce<number>((sum, tokens) => sum + (tokens ?? 0), 0);
  const hasGrown = contextTokens > 0 && contextTokens !== state.meters.contextTokens;
  return [
    ...retracted,
    ...resumed,
    ...content,
    ...(hasGrown ? [{ type: 'metered', patch: { contextTokens } } as const] : []),
  ];
}

function blockEvents(
  block: ContentBlock,
  { entry, response }: Pick<TextItem, 'entry' | 'response'>,
  { info, pending }: SessionState,
): SessionEvent[] {
  const said = (kind: 'text' | 'thinking', text: string): SessionEvent[] =>
    text.trim() ? [{ type: 'said', kind, text, entry, response }] : [];
  if (block.type === 'text') return said('text', block.text);
  if (block.type === 'thinking') return said('thinking', block.thinking);
  if (block.type !== 'tool_use') return [];
  const { id, name, input } = block;
  if (name === 'SendUserMessage' && typeof input.message === 'string') return said('text', input.message);
  const called: SessionEvent = { type: 'tool-called', id, call: toolCallOf(name, input, info.cwd), entry };
  // The true count comes when the turn ends, but not if it is interrupted.
  return SCHEDULING_TOOLS.includes(name)
    ? [called, { type: 'pending', patch: { schedules: pending.schedules + 1 } }]
    : [called];
}

export function translateUser(
  { message, uuid, tool_use_result, isSynthetic, retracted_message_uuids }: MessageOf<'user'>,
  state: SessionState,
): SessionEvent[] {
  if (retracted_message_uuids?.length) return retractionEvents(retracted_message_uuids, uuid);
  if (typeof message.content === 'string') return commandOutput(message.content);
  const [first] = message.content;
  if (isSynthetic && first?.type === 'text' && first.text.includes(CONTINUE))
    return [{ type: 'response-cut', cause: first.text.includes('token limit') ? 'token-limit' : 'connection' }];
  const results = message.content.filter((block) => block.type === 'tool_result');
  return results.flatMap((block) => [
    {
      type: 'tool-finished',
      id: block.tool_use_id,
      result: {
        ...resultOf({ ...block, content: resultWithMessage.safeParse(tool_use_result).data?.message ?? block.content }),
        ...structuredResultOf(tool_use_result),
      },
      entry: uuid,
    },
    ...checklistEvents(tool_use_result, block.tool_use_id, state),
  ]);
}

/** Retracts entries, if there are any. `entry` takes their place as the end of the conversation. */
export const retractionEvents = (entries: readonly string[] = [], entry?: string): SessionEvent[] =>
  entries.length > 0 ? [{ type: 'retracted', entries, entry }] : [];

function resultOf({ content = '', is_error }: ResultBlock): ToolResult {
  const whole =
    typeof content === 'string'
      ? content
      : content.map((part) => part.text ?? part.tool_name ?? `[${part.type}]`).join('\n');
  const text = stripVTControlCharacters(whole).replace(/<\/?tool_use_error>/g, '');
  if (!is_error) return { outcome: 'done', text: NO_OUTPUT.test(text) ? 'no output' : text };
  return INTERRUPTED.test(text) ? { outcome: 'stopped', text: '' } : { outcome: 'failed', text };
}

function commandOutput(content: string): SessionEvent[] {
  const [, stream, output = ''] = COMMAND_OUTPUT.exec(content) ?? [];
  const text = stripVTControlCharacters(output).trim();
  // Compaction has a notice of its own.
  if (!text || text === 'Compacted') return [];
  return [{ type: 'noticed', tone: stream === 'err' ? 'error' : 'info', text }];
}
