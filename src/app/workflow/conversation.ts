// Fetches and draws the conversation of a workflow agent or a subagent.
import type { Row } from '../../screen/rows.ts';
import type { AgentConversation, AgentEntry, ReadResult } from '../../workflow/types.ts';
import { Fetched } from '../frame/cache.ts';
import type { ItemRef } from '../model/session.ts';
import type { Feedback, Renderer } from '../ui.ts';
import { paramsOf } from './item-ref.ts';
import { entryRows, LOADING, noteRows } from './sections.ts';

export type FetchedConversation = ReadResult<AgentConversation> | undefined;

/** The conversation of a run's agent, or without an index that of a subagent. Each fetch brings only what is new. */
export function followConversation(
  ui: Renderer & Feedback,
  ref: ItemRef,
  index?: number,
): Fetched<ReadResult<AgentConversation>> {
  return new Fetched(ui, async (last) => {
    const known = last && 'value' in last ? last.value : undefined;
    const more = await ref.session.call('agentConversation', { ...paramsOf(ref), index, from: known?.next ?? 0 });
    if (!last || !known) return more;
    if ('problem' in more || more.value.next === known.next) return last;
    return { value: { entries: [...known.entries, ...more.value.entries], next: more.value.next } };
  });
}

export function promptIn(conversation: FetchedConversation): AgentEntry | undefined {
  const first = conversation && 'value' in conversation ? conversation.value.entries[0] : undefined;
  return first?.kind === 'prompt' ? first : undefined;
}

/** A cache of rows, each dropped with its entry. */
const laidOut = new WeakMap<AgentEntry, { readonly width: number; readonly rows: readonly Row[] }>();

/** All that follows the prompt. */
export function conversationRows(conversation: FetchedConversation, width: number): readonly Row[] {
  if (!conversation) return LOADING;
  if ('problem' in conversation) return noteRows(conversation.problem, width);
  const entries = conversation.value.entries.slice(promptIn(conversation) ? 1 : 0);
  if (entries.length === 0) return noteRows('It has said nothing.', width);
  return entries.flatMap((entry) => {
    const known = laidOut.get(entry);
    const rows = known?.width === width ? known.rows : entryRows(entry, width);
    laidOut.set(entry, { width, rows });
    return rows;
  });
}
