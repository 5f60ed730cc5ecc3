// The items of a transcript, and what can be asked of one.
import type { Detail, Hunk } from '../question/question.ts';
import type { Run, Task } from '../workflow/types.ts';
import type { Message } from './message.ts';

export interface ToolCall {
  readonly name: string;
  /** What it works on, in one line: a path, a command, a pattern. */
  readonly subject: string;
  /** The whole of its input. */
  readonly details: readonly Detail[];
  /** The raw input, kept only for a workflow, whose resume names it again. */
  readonly input?: Readonly<Record<string, unknown>>;
}

export interface ToolResult {
  readonly outcome: 'done' | 'failed' | 'stopped';
  readonly text: string;
  /** Set when `text` is only the start: the length of the whole, which the server keeps and gives on request. */
  readonly fullLength?: number;
  readonly structured?: StructuredResult;
}

export type Tone = 'info' | 'warning' | 'error';

interface ItemBase {
  readonly id: string;
  /** The page of the transcript that it stands on. */
  readonly page: number;
  readonly at: number;
}

export interface MessageItem extends ItemBase {
  readonly kind: 'message';
  readonly message: Message;
  /** The conversation that took it and the entry just before it there: where a fork or a rewind cuts. */
  readonly after?: { readonly conversation: string | null; readonly entry: string | null };
  /** The gate that it answers, when the user typed it. */
  readonly answers?: TypedAnswer;
  /** Claude Code never took an `unsent` one, so the user may send it again. It is then `resent`, and no longer shown. */
  readonly delivery: 'sent' | 'unsent' | 'resent';
  /** What Mullion told Claude along with it. */
  readonly note?: { readonly label: string; readonly text: string };
}

/** The question that a typed message answered, and the head of the row that it names, if it names one. */
export interface TypedAnswer {
  readonly question: string;
  readonly label?: string;
}

export type CutCause = 'token-limit' | 'connection';

export interface TextItem extends ItemBase {
  readonly kind: 'text' | 'thinking';
  readonly text: string;
  /** Claude Code's id for it. */
  readonly entry?: string;
  /** The id of the model's response that it is a block of. What a command prints has none. */
  readonly response?: string;
  /** Its response broke off here, and the next text goes on from it. */
  readonly cutBy?: CutCause;
}

export interface ToolItem extends ItemBase {
  readonly kind: 'tool';
  readonly call: ToolCall;
  /** Claude Code's id for the call's entry. */
  readonly entry?: string;
  readonly result?: ToolResult;
  /** The workflow that the call launched. */
  readonly run?: Run;
  /** The subagent or background command that the call launched. */
  readonly task?: Task;
}

export interface NoticeItem extends ItemBase {
  readonly kind: 'notice';
  readonly tone: Tone;
  readonly text: string;
}

/** The tombstone of an item that Claude Code took back. It keeps the id, so that it overrides a stored page. */
export interface RetractedItem extends ItemBase {
  readonly kind: 'retracted';
}

export type Item = MessageItem | TextItem | ToolItem | NoticeItem | RetractedItem;

/** Whether a later event may still change the item. Open items are carried over when a page turns. */
export function isOpen(item: Item): boolean {
  if (item.kind === 'message') return item.delivery === 'unsent';
  if (item.kind !== 'tool') return false;
  return !item.result || isInFlight(item.run) || item.task?.status === 'running';
}

export const isInFlight = (run: Run | undefined): run is Run => run?.status === 'running' || run?.status === 'paused';

/** Whether an item is a running workflow or subagent. A background command, such as a dev server, is not work. */
export const isWork = (item: Item): boolean =>
  item.kind === 'tool' &&
  (item.run?.status === 'running' || (item.task?.kind === 'agent' && item.task.status === 'running'));

/** A stored page, with the newer forms that some of its items took after it was turned. */
export function withUpdatedItems(page: readonly Item[], newer: readonly Item[]): readonly Item[] {
  const byId = new Map(newer.map((item) => [item.id, item]));
  return page.some((item) => byId.has(item.id)) ? page.map((item) => byId.get(item.id) ?? item) : page;
}

/** Claude's words as one text: a paragraph for each block, except where one was cut and the next goes on from it. */
export const joinTexts = (blocks: readonly TextItem[]): string =>
  blocks.map((block, index) => gapBetween(blocks[index - 1], block) + block.text).join('');

/**
 * The separator between two blocks. The token limit may fall inside a word. A lost connection keeps only whole blocks,
 * which mostly end a sentence.
 */
function gapBetween(before: TextItem | undefined, { text }: TextItem): string {
  if (!before || before.cutBy === 'token-limit') return '';
  const isNewParagraph = !before.cutBy || (/[.!?:]$/.test(before.text) && /^\S/.test(text));
  return isNewParagraph ? '\n\n' : '';
}

/** What a person wants to see of a result, where its text is worded for Claude. */
export type StructuredResult =
  | { readonly kind: 'patch'; readonly hunks: readonly Hunk[] }
  | { readonly kind: 'answers'; readonly answers: Readonly<Record<string, string>> };

export const findTool = (items: readonly Item[] | undefined, id: string): ToolItem | undefined =>
  items?.findLast((item): item is ToolItem => item.id === id && item.kind === 'tool');
