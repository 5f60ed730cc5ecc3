import type { Stamped } from './events.ts';
import type { Item, Tone, ToolItem } from './items.ts';
import type { SessionState } from './state.ts';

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
