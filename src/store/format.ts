// Format version 1: how events and items are spelled in a journal, and items in `show --json`. Both are promised to
// users, so the code's own types are translated here wherever they differ.
import type { InfoEvent, JournalEvent, SessionEvent } from '../session/events.ts';
import { infoPatchOf } from '../session/fold.ts';
import type { Item, MessageItem, ToolResult } from '../session/items.ts';
import type { SessionInfo, SessionState } from '../session/state.ts';

/** One direction of the translation, for the two things that differ inside items. */
interface Codec {
  message(item: MessageItem): object;
  result(result: ToolResult): object;
}

const UNSENT = { sent: undefined, unsent: true, resent: false } as const;

const ENCODE: Codec = {
  message: ({ delivery, ...item }) => ({ ...item, unsent: UNSENT[delivery] }),
  result: ({ structured, ...result }) => ({ ...result, gist: structured }),
};

const DECODE: Codec = {
  message: ({ unsent, ...item }: MessageItem & { unsent?: boolean }) => ({
    ...item,
    delivery: unsent === undefined ? 'sent' : unsent ? 'unsent' : 'resent',
  }),
  result: ({ gist, ...result }: ToolResult & { gist?: unknown }) => (gist ? { ...result, structured: gist } : result),
};

export const encodeItem = (item: Item): object => mapItem(ENCODE, item);

export const encodeState = (state: SessionState): object => mapItems(ENCODE, state);

export const decodeState = (stored: object): SessionState => mapItems(DECODE, stored as SessionState) as SessionState;

/** Every change of a session's `info` is stored as `configured`. */
export function encodeEvent(event: JournalEvent): object {
  if (!isInfoEvent(event)) return mapEvent(ENCODE, event);
  return { type: 'configured', patch: infoPatchOf(event), ...stampOf(event) };
}

export function decodeEvent(stored: object): JournalEvent {
  const event = stored as JournalEvent;
  if (event.type !== 'configured') return mapEvent(DECODE, event) as JournalEvent;
  return { ...infoEventOf(event.patch), ...stampOf(event) };
}

const stampOf = ({ seq, at, cursor }: JournalEvent): Pick<JournalEvent, 'seq' | 'at' | 'cursor'> => ({
  seq,
  at,
  ...(cursor && { cursor }),
});

const isInfoEvent = (event: SessionEvent): event is InfoEvent =>
  ['configured', 'renamed', 'thread-changed', 'closed', 'reopened'].includes(event.type);

function infoEventOf(patch: Partial<SessionInfo>): InfoEvent {
  const { closed, name, thread } = patch;
  if (closed) return { type: 'closed' };
  if (name !== undefined) return { type: closed === false ? 'reopened' : 'renamed', name };
  return thread === undefined ? { type: 'configured', patch } : { type: 'thread-changed', thread };
}

function mapEvent(codec: Codec, event: JournalEvent): object {
  if (event.type === 'tool-finished') return { ...event, result: codec.result(event.result) };
  if (event.type === 'item-settled') return { ...event, item: mapItem(codec, event.item) };
  return event.type === 'rewound' ? { ...event, to: mapItems(codec, event.to) } : event;
}

const mapItems = (codec: Codec, holder: { readonly items: readonly Item[] }): object => ({
  ...holder,
  items: holder.items.map((item) => mapItem(codec, item)),
});

function mapItem(codec: Codec, item: Item): object {
  if (item.kind === 'message') return codec.message(item);
  return item.kind === 'tool' && item.result ? { ...item, result: codec.result(item.result) } : item;
}
