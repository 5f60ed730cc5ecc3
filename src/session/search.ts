// Matching a search query against items, the same way on the server and in a client.
import type { Detail } from '../question/question.ts';
import type { Item } from './items.ts';
import type { Message } from './message.ts';

export const MAX_QUERY_LENGTH = 500;

/** The pattern for a query, which is plain text in any case. It is global, so use it with `search` or `matchAll`. */
export const patternFor = (query: string): RegExp => new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'gi');

/** The first of an item's texts that holds the pattern, folded away or not. */
export const matchingText = (item: Item, pattern: RegExp): string | undefined =>
  itemTexts(item).find((text) => text.search(pattern) !== -1);

/** Whether an item holds only the start of its result. The server has the rest. */
export const hasLongResult = (item: Item): boolean => item.kind === 'tool' && item.result?.fullLength !== undefined;

function itemTexts(item: Item): readonly string[] {
  if (item.kind === 'message') return item.delivery === 'resent' ? [] : messageTexts(item.message);
  if (item.kind === 'retracted') return [];
  if (item.kind !== 'tool') return [item.text];
  return [item.call.name, item.call.subject, ...item.call.details.flatMap(detailTexts), item.result?.text ?? ''];
}

function messageTexts({ origin, text }: Message): readonly string[] {
  if (origin.kind === 'shell') return [origin.command, origin.output];
  if (origin.kind === 'thread') return [origin.body];
  return origin.kind === 'gate' ? [origin.question, origin.label, text] : [text];
}

const detailTexts = (detail: Detail): readonly string[] =>
  detail.kind === 'diff' ? [detail.before, detail.after] : [detail.text];
