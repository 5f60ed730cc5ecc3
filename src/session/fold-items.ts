// The reducer's cases for the transcript: items, pages and the queue of messages.

import type { GateState } from '../gate/machine.ts';
import { answerWord } from '../question/answer.ts';
import type { JournalEvent } from './events.ts';
import { type CutCause, type Item, isOpen, type Tone, type ToolItem, type TypedAnswer } from './items.ts';
import type { Message } from './message.ts';
import type { SessionState } from './state.ts';

/** How far back to look for a reply's start: more than one takes, however often Claude Code has it continued. */
const MAX_REPLY_ITEMS = 16;

type ItemBody<Kind> = Kind extends Item ? Omit<Kind, 'id' | 'page' | 'at'> & { readonly id?: string } : never;

/** Adds an item. One with no id of its own is known by the number of the event that made it. */
export function append(state: SessionState, { seq, at }: JournalEvent, body: ItemBody<Item>): SessionState {
  return { ...state, items: [...state.items, { id: `#${seq}`, ...body, page: state.page, at }] };
}

export const notice = (state: SessionState, event: JournalEvent, tone: Tone, text: string): SessionState =>
  append(state, event, { kind: 'notice', tone, text });

function changeItem(state: SessionState, id: string, change: (item: Item) => Item): SessionState {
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

/**
 * Empties the items of these entries. A call that launched something stays, since its card is the only way to see and
 * stop that.
 */
export function retract(state: SessionState, entries: readonly string[]): SessionState {
  const isRetracted = (item: Item): boolean =>
    'entry' in item && entries.includes(item.entry ?? '') && !(item.kind === 'tool' && (item.run || item.task));
  const emptied = ({ id, page, at }: Item): Item => ({ kind: 'retracted', id, page, at });
  return { ...state, items: state.items.map((item) => (isRetracted(item) ? emptied(item) : item)) };
}

/**
 * Starts the next page. Open items are carried over, and so is the reply in progress, which may yet be continued or
 * retracted.
 */
export function turnPage(state: SessionState): SessionState {
  const reply = replyInProgress(state);
  return { ...state, page: state.page + 1, items: state.items.filter((item) => isOpen(item) || reply.includes(item)) };
}

/** The running turn's items since Claude last read a message or a tool's result. */
function replyInProgress({ turn, items }: SessionState): readonly Item[] {
  if (!turn) return [];
  const last = items.slice(-MAX_REPLY_ITEMS);
  const isBefore = (item: Item): boolean =>
    item.at < turn.startedAt || item.kind === 'message' || (item.kind === 'tool' && item.result !== undefined);
  return last.slice(last.findLastIndex(isBefore) + 1);
}

const MAX_RECENT_MESSAGES = 256;

export const acceptMessage = (state: SessionState, message: Message): SessionState => ({
  ...state,
  queue: [...state.queue, message],
  recentMessages: [...state.recentMessages, message.id].slice(-MAX_RECENT_MESSAGES),
  failure: undefined,
  limitResetsAt: undefined,
});

/** Moves a message from the queue to the transcript. It goes where Claude Code takes it, not where it was typed. */
export function startMessage(
  state: SessionState,
  event: JournalEvent<{ type: 'message-started'; id: string }>,
): SessionState {
  const message = state.queue.find(({ id }) => id === event.id);
  if (!message) return state;
  const turn = {
    startedAt: state.turn?.startedAt ?? event.at,
    messages: [...(state.turn?.messages ?? []), message.id],
  };
  const after = { conversation: state.info.conversation, entry: state.lastEntry };
  const started = { ...dequeue(state, message.id), turn, failure: undefined };
  const answers = typedAnswer(state.gate, message, turn.messages.length === 1);
  return append(started, event, { kind: 'message', id: message.id, message, delivery: 'sent', after, answers });
}

export const importMessage = (
  state: SessionState,
  event: Extract<JournalEvent, { type: 'message-imported' }>,
): SessionState => {
  const { message, entry } = event;
  // Its own entry is already the newest, and a cut finds the message there by its id.
  const after = { conversation: state.info.conversation, entry };
  return append({ ...state, failure: undefined }, event, {
    kind: 'message',
    id: message.id,
    message,
    delivery: 'sent',
    after,
  });
};

export const withdrawMessage = (state: SessionState, id: string): SessionState =>
  changeItem(dequeue(state, id), id, (item) => (item.kind === 'message' ? { ...item, delivery: 'resent' } : item));

export const loseMessage = (state: SessionState, id: string): SessionState =>
  changeItem(state, id, (item) => (item.kind === 'message' ? { ...item, delivery: 'unsent' } : item));

/**
 * Makes a queued message an unsent one. It forgets the gate that it was typed at, since whoever sends it again means it
 * for the gate that shows then.
 */
export function rejectMessage(
  state: SessionState,
  event: Extract<JournalEvent, { type: 'message-rejected' }>,
): SessionState {
  const queued = state.queue.find(({ id }) => id === event.id);
  if (!queued) return state;
  const { seenGate: _, ...message } = queued;
  const unsent = append(dequeue(state, message.id), event, {
    kind: 'message',
    id: message.id,
    message,
    delivery: 'unsent',
  });
  return notice(unsent, event, 'warning', event.reason);
}

export const noteMessage = (
  state: SessionState,
  { id, note }: Extract<JournalEvent, { type: 'message-noted' }>,
): SessionState => changeItem(state, id, (item) => (item.kind === 'message' ? { ...item, note } : item));

/** Makes every queued message an unsent one, except those `spared`. */
export const markUnsent = (state: SessionState, event: JournalEvent, spared: readonly string[]): SessionState =>
  state.queue
    .filter(({ id }) => !spared.includes(id))
    .reduce(
      (marked, message) =>
        append(dequeue(marked, message.id), event, { kind: 'message', id: message.id, message, delivery: 'unsent' }),
      state,
    );

const dequeue = (state: SessionState, id: string): SessionState => ({
  ...state,
  queue: state.queue.filter((message) => message.id !== id),
  delivered: state.delivered?.filter((each) => each !== id),
});

/** The gate that a message answers, as Claude Code takes it. Between turns that gate has already left the band. */
export function typedAnswer(gate: GateState, message: Message, opensTurn: boolean): TypedAnswer | undefined {
  const step = (gate.up ?? (opensTurn ? gate.answered : undefined))?.gate.step;
  const isCommand = !message.literal && message.text.startsWith('/');
  if (!step || message.origin.kind !== 'user' || isCommand) return undefined;
  const typed = message.text.trim();
  const row =
    step.choices.find(({ key }) => key === typed) ??
    step.choices.find((choice) => answerWord(choice).toLowerCase() === typed.toLowerCase());
  return { question: step.title, label: row?.head };
}
