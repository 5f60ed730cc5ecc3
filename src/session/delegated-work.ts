// Delegated work: follows a thread's message through a sub-thread's events, to the reply that the report carries.
import { truncateNarration } from '../thread/relay.ts';
import type { NarratedReply } from '../thread/types.ts';
import { CUT_OFF } from './cut-off.ts';
import type { JournalEvent } from './events.ts';
import { isFromUser, type Reply } from './message.ts';
import { followReply, type ReplyProgress, startReplyProgress } from './reply.ts';
import type { SessionState } from './state.ts';

/**
 * The work that a thread's message sets off in a sub-thread. Beyond the reply to that message, it takes in what the
 * user says there meanwhile, such as a correction, and any gate that it comes to, with the answer.
 */
export interface DelegatedWork {
  readonly messageId: string;
  /** The messages that are still to be replied to. */
  readonly open: readonly OpenMessage[];
  readonly hasReachedGate: boolean;
  /** What Claude has said since it last read a message. */
  readonly said: readonly { readonly text: string; readonly entry?: string; readonly isBeforeCall?: boolean }[];
  readonly lastReply?: NarratedReply;
}

interface OpenMessage {
  readonly progress: ReplyProgress;
  /** Claude has worked on it, which is not so of a `!` command, of `/cost`, or of a message that was taken back. */
  readonly hasReachedModel: boolean;
}

/** What stands for the reply of a sub-thread that was cut off, until it gives another. */
export const CUT_OFF_REPLY: Reply = { outcome: 'failed', text: CUT_OFF };

const openMessage = (id: string): OpenMessage => ({ progress: startReplyProgress(id), hasReachedModel: false });

export const startWork = (messageId: string): DelegatedWork => ({
  messageId,
  open: [openMessage(messageId)],
  hasReachedGate: false,
  said: [],
});

/** The work after one more event. `before` and `after` are the sub-thread's state on either side of the event. */
export function followWork(
  work: DelegatedWork,
  event: JournalEvent,
  before: SessionState,
  after: SessionState,
): DelegatedWork {
  // The work passes to the messages that continue it, or to whichever the sub-thread is sent instead.
  if (event.type === 'cut-off') return { ...work, open: [], lastReply: CUT_OFF_REPLY };
  if (event.type === 'continued') return { ...work, open: event.messages.map(openMessage) };
  if (after.cutOff) return work;
  if (event.type === 'message-accepted' && (isFromUser(event.message) || before.cutOff)) {
    const others = work.open.filter(({ progress }) => progress.messageId !== event.message.id);
    return { ...work, open: [...others, openMessage(event.message.id)] };
  }
  const followed = work.open.map(({ progress, hasReachedModel }) => ({
    progress: followReply(progress, event, before, after),
    hasReachedModel: hasReachedModel || (progress.inTurn && isFromModel(event)),
  }));
  const wasCutOff = work.lastReply === CUT_OFF_REPLY;
  const counts = ({ progress: { messageId, reply }, hasReachedModel }: OpenMessage): boolean =>
    reply !== undefined &&
    (hasReachedModel || messageId === work.messageId || wasCutOff || !keepsPreviousReply(event, reply));
  const reply = followed.findLast(counts)?.progress.reply;
  return {
    ...work,
    said: followTexts(work.said, event),
    open: followed.filter(({ progress }) => !progress.reply),
    hasReachedGate: work.hasReachedGate || after.gate.armed !== undefined,
    lastReply: reply ? withNarration(reply, work.said) : work.lastReply,
  };
}

/** The reply to report, once the work has ended. */
export function finalReply(
  { open, hasReachedGate, lastReply }: DelegatedWork,
  { gate, cutOff }: SessionState,
): NarratedReply | undefined {
  // An answered gate comes back if its answer is interrupted.
  const isAtGate = hasReachedGate && (gate.armed ?? gate.up ?? gate.answered) !== undefined;
  return open.length > 0 || isAtGate || cutOff ? undefined : lastReply;
}

function followTexts(said: DelegatedWork['said'], event: JournalEvent): DelegatedWork['said'] {
  switch (event.type) {
    case 'message-started':
      return [];
    case 'said':
      return event.kind === 'text' ? [...said, { text: event.text, entry: event.entry }] : said;
    case 'tool-called':
      return said.map((words) => ({ ...words, isBeforeCall: true }));
    case 'retracted':
      return said.filter(({ entry = '' }) => !event.entries.includes(entry));
    default:
      return said;
  }
}

/**
 * Adds what Claude said between its tool calls. With no words after the last call, the reply is itself the last of the
 * narration.
 */
function withNarration(reply: Reply, said: DelegatedWork['said']): NarratedReply {
  const passages = said.filter(({ text, isBeforeCall }) => isBeforeCall && !reply.text.includes(text));
  const narration = truncateNarration(passages.map(({ text }) => text.trim()).join('\n\n'));
  return narration ? { ...reply, narration } : reply;
}

const isFromModel = (event: JournalEvent): boolean =>
  event.type === 'tool-called' || (event.type === 'said' && event.response !== undefined);

/** Whether a message that Claude never worked on leaves the reply before it standing. One that was cut short does not. */
const keepsPreviousReply = (event: JournalEvent, { outcome }: Reply): boolean =>
  event.type === 'message-withdrawn' || event.type === 'message-rejected' || outcome === 'finished';
