import type { Stamped } from './events.ts';
import { append, changeItem, notice } from './fold-items.ts';
import { typedAnswer } from './gate-answer.ts';
import type { Message } from './message.ts';
import type { SessionState } from './state.ts';

const REMEMBERED_MESSAGES = 256;

export const acceptMessage = (state: SessionState, message: Message): SessionState => ({
  ...state,
  queue: [...state.queue, message],
  recentMessages: [...state.recentMessages, message.id].slice(-REMEMBERED_MESSAGES),
  failure: undefined,
  limitResetsAt: undefined,
});

/** A message enters the transcript where Claude Code takes it, which is not where it was typed. */
export function startMessage(
  state: SessionState,
  event: Stamped<{ type: 'message-started'; id: string }>,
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
  return append(started, event, { kind: 'message', id: message.id, message, after, answers });
}

export const importMessage = (
  state: SessionState,
  event: Extract<Stamped, { type: 'message-imported' }>,
): SessionState => {
  const { message, entry } = event;
  // Its own entry is already the newest, and a cut finds the message there by its id.
  const after = { conversation: state.info.conversation, entry };
  return append({ ...state, failure: undefined }, event, { kind: 'message', id: message.id, message, after });
};

export const withdrawMessage = (state: SessionState, id: string): SessionState =>
  changeItem(dequeue(state, id), id, (item) => (item.kind === 'message' ? { ...item, unsent: false } : item));

export const loseMessage = (state: SessionState, id: string): SessionState =>
  changeItem(state, id, (item) => (item.kind === 'message' ? { ...item, unsent: true } : item));

/** It forgets the gate that it was typed at, since whoever sends it again means it for the gate that shows then. */
export function rejectMessage(
  state: SessionState,
  event: Extract<Stamped, { type: 'message-rejected' }>,
): SessionState {
  const queued = state.queue.find(({ id }) => id === event.id);
  if (!queued) return state;
  const { seenGate: _, ...message } = queued;
  const unsent = append(dequeue(state, message.id), event, { kind: 'message', id: message.id, message, unsent: true });
  return notice(unsent, event, 'warning', event.reason);
}

export const noteMessage = (
  state: SessionState,
  { id, note }: Extract<Stamped, { type: 'message-noted' }>,
): SessionState => changeItem(state, id, (item) => (item.kind === 'message' ? { ...item, note } : item));

export const markUnsent = (state: SessionState, event: Stamped, spared: readonly string[]): SessionState =>
  state.queue
    .filter(({ id }) => !spared.includes(id))
    .reduce(
      (marked, message) =>
        append(dequeue(marked, message.id), event, { kind: 'message', id: message.id, message, unsent: true }),
      state,
    );

const dequeue = (state: SessionState, id: string): SessionState => ({
  ...state,
  queue: state.queue.filter((message) => message.id !== id),
});
