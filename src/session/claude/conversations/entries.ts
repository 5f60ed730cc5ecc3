// What the entries of a conversation mean: who wrote each, and which of them are messages.
import { stripVTControlCharacters } from 'node:util';
import type { ReportEntry, ThreadOrigin } from '../../../thread/types.ts';
import type { Excerpt } from '../../conversations.ts';
import { type Message, typedText } from '../../message.ts';
import { claudeMessage, type MessageOf } from '../stream/messages.ts';
import { blocksOf, type Content, parseRawEntry, type RawEntry } from './parser.ts';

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
  /** Written by a process that the SDK started, such as Mullion's own. */
  readonly isHosted: boolean;
  /** A reply that Claude Code made up, as it does when it resumes an unfinished turn. */
  readonly isSynthetic: boolean;
  readonly body: Body;
}

const HIDDEN: Body = { kind: 'hidden' };
/** Claude Code saves many things as the user's turn, and tells them apart by the tag that they start with. */
const NOT_TYPED =
  /^(<(task-notification|local-command-\w+|bash-std\w+|system-reminder)>|\[Request interrupted by user)/;
const OUTCOMES = ['finished', 'failed', 'stopped', 'closed'] as const;

/** An entry of the main conversation. Nothing for a subagent's, or for any other line. */
export function parseEntry(json: string): Entry | undefined {
  const raw = parseRawEntry(json);
  if (!raw || raw.isSidechain) return undefined;
  return {
    uuid: raw.uuid,
    parent: raw.parentUuid ?? raw.logicalParentUuid ?? undefined,
    at: Date.parse(raw.timestamp ?? '') || 0,
    cwd: raw.cwd ?? undefined,
    isHosted: raw.entrypoint === 'sdk-ts',
    isSynthetic: raw.message?.model === '<synthetic>',
    body: raw.isMeta || raw.isCompactSummary ? HIDDEN : bodyOf(raw),
  };
}

function bodyOf(raw: RawEntry): Body {
  const { type, subtype, uuid, message, attachment } = raw;
  if (subtype === 'compact_boundary') return { kind: 'compacted', tokens: raw.compactMetadata?.postTokens };
  if (subtype === 'local_command') return promptOf(uuid, raw.content ?? '');
  if (attachment?.type === 'queued_command')
    return promptOf(attachment.source_uuid ?? uuid, attachment.prompt ?? '', attachment.origin);
  if (!message) return HIDDEN;
  if (raw.isApiErrorMessage) return { kind: 'error', text: textOf(message.content) };
  if (type === 'user' && countOf('tool_result', message.content) === 0)
    return promptOf(uuid, message.content, raw.origin);
  const { id, content, usage } = message;
  const streamed = claudeMessage.safeParse({
    type,
    uuid,
    message: { id, content, usage },
    tool_use_result: raw.toolUseResult,
  }).data;
  if (streamed?.type === 'assistant') return { kind: 'assistant', reply: id ?? undefined, message: streamed };
  return streamed?.type === 'user' ? { kind: 'results', message: streamed } : HIDDEN;
}

const promptOf = (id: string, content: Content, from?: RawEntry['origin']): Prompt => ({
  kind: 'prompt',
  id,
  text: textOf(content),
  images: countOf('image', content),
  isFromUser: (from?.kind ?? 'human') === 'human',
});

const textOf = (content: Content): string =>
  blocksOf(content)
    .flatMap(({ text }) => text ?? [])
    .join('\n');

const countOf = (type: string, content: Content): number =>
  blocksOf(content).filter((block) => block.type === type).length;

/** A prompt as the user or a thread sent it, if one did. The output of a `!` command is in the prompt that follows it. */
export function messageOf({ id, text, images, isFromUser }: Prompt, next?: Prompt): Message | undefined {
  if (!isFromUser || NOT_TYPED.test(text) || (!text.trim() && images === 0)) return undefined;
  const origin = relayedOrigin(id, text);
  if (origin) return { id, text, origin, literal: true };
  if (text.startsWith('<bash-input>'))
    return shellMessage(id, text.includes('<bash-stdout>') ? text : text + (next?.text ?? ''));
  const typed = text.startsWith('<command-')
    ? `${inTag('command-name', text)} ${inTag('command-args', text)}`.trim()
    : text;
  const names = Array.from({ length: images }, (_, index) => `image ${index + 1}`);
  return { id, text: typed, origin: { kind: 'user' }, literal: false, ...(images > 0 && { images: names }) };
}

export const isCompactCommand = ({ body }: Entry): boolean =>
  body.kind === 'prompt' && /^\/compact\b/.test(messageOf(body)?.text ?? '');

function shellMessage(id: string, text: string): Message {
  const part = (tag: string): string =>
    inTag(tag, text).replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
  const output = stripVTControlCharacters([part('bash-stdout'), part('bash-stderr')].filter(Boolean).join('\n'));
  // The file does not say how the command ended.
  return { id, text, origin: { kind: 'shell', command: part('bash-input'), output, exitCode: 0 }, literal: true };
}

export function inTag(tag: string, text: string): string {
  const [start, end] = [text.indexOf(`<${tag}>`), text.indexOf(`</${tag}>`)];
  return start === -1 || end < start ? '' : text.slice(start + tag.length + 2, end);
}

/**
 * The origin of what a thread and its sub-threads told each other, which undoes `thread/relay.ts`. The tags come from
 * the message's id, so typed text can't pass for them. The file has no session's id.
 */
function relayedOrigin(id: string, text: string): ThreadOrigin | undefined {
  const tag = /[\da-f]{12}$/.exec(id)?.[0];
  if (!tag || !text.includes(tag)) return undefined;
  const delegation = new RegExp(`^From the thread ([^\n]*)\n.*?<message-${tag}>\n(.*)\n</message-${tag}>$`, 's');
  const [, name, body = ''] = delegation.exec(text) ?? [];
  if (name) return { kind: 'thread', thread: '', name, body };
  const reply = new RegExp(`<reply-${tag} from="([^\n]*)" outcome="(\\w+)">\n(.*?)\n</reply-${tag}>`, 'gs');
  const entries = [...text.matchAll(reply)].map(
    ([, from = '', outcome, words = '']): ReportEntry => ({
      from: { id: '', name: from },
      outcome: OUTCOMES.find((each) => each === outcome) ?? 'stopped',
      text: words,
    }),
  );
  return entries.length > 0 ? { kind: 'report', entries } : undefined;
}

/** What the user typed or Claude said in an entry. */
export function excerptsIn({ body }: Entry): Excerpt[] {
  const message = body.kind === 'prompt' ? messageOf(body) : undefined;
  const typed = message && typedText(message);
  if (typed !== undefined) return [{ isUsers: true, text: typed }];
  const blocks = body.kind === 'assistant' ? body.message.message.content : [];
  return blocks.flatMap((block) => (block.type === 'text' ? [{ isUsers: false, text: block.text }] : []));
}
