import type { Stamped } from './events.ts';
import { type CutCause, type Item, isOpen, type Tone, type ToolItem } from './items.ts';
import type { SessionState } from './state.ts';

/** More than a reply takes, however often Claude Code has it continued. */
const LONGEST_REPLY_IN_ITEMS = 16;

type Unplaced<Kind> = Kind extends Item ? Omit<Kind, 'id' | 'page' | 'at'> & { readonly id?: string } : never;

/** An item with no id of its own is known by the number of the event that made it. */
export function append(state: SessionState, { seq, at }: Stamped, body: Unplaced<Item>): SessionState {
  return { ...state, items: [...state.items, { id: `#${seq}`, ...body, page: state.page, at }] };
}

export const notice = (state: SessionState, event: Stamped, tone: Tone, text: string): SessionState =>
  append(state, event, { kind: 'notice', tone, text });

export function changeItem(state: SessionState, id: string, change: (item: Item) => Item): SessionState {
  const index = state.items.findLastIndex((item) => item.id === id);
  const item = state.items[index];
  return item ? { ...state, items: state.items.with(index, change(item)) } : state;
}

export const changeTool = (
  state: SessionState,
  id: string,
  patch: (item: ToolItem) => Partial<ToolItem>,
): SessionState => changeItem(state, id, (item) => (item.kind === 'tool' ? { ...item, ...patch(item) } : item));

export function markCut(state: SessionState, cutBy: CutCause): SessionState {
  const last = replyInProgress(state).findLast(({ kind }) => kind === 'text');
  return last?.kind === 'text' ? changeItem(state, last.id, () => ({ ...last, cutBy })) : state;
}

/** A call that launched something stays, since its card is the only way to see and stop that. */
export function retract(state: SessionState, entries: readonly string[]): SessionState {
  const isRetracted = (item: Item): boolean =>
    'entry' in item && entries.includes(item.entry ?? '') && !(item.kind === 'tool' && (item.run || item.task));
  const emptied = ({ id, page, at }: Item): Item => ({ kind: 'retracted', id, page, at });
  return { ...state, items: state.items.map((item) => (isRetracted(item) ? emptied(item) : item)) };
}

/** Open items are carried over, and so is the reply in progress, which may yet be continued or retracted. */
export function turnPage(state: SessionState): SessionState {
  const reply = replyInProgress(state);
  return { ...state, page: state.page + 1, items: state.items.filter((item) => isOpen(item) || reply.includes(item)) };
}

/** The running turn's items since Claude last read a message or a tool's result. */
function replyInProgress({ turn, items }: SessionState): readonly Item[] {
  if (!turn) return [];
  const last = items.slice(-LONGEST_REPLY_IN_ITEMS);
  const isBefore = (item: Item): boolean =>
    item.at < turn.startedAt || item.kind === 'message' || (item.kind === 'tool' && item.result !== undefined);
  return last.slice(last.findLastIndex(isBefore) + 1);
}
