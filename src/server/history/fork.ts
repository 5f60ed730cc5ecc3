// Forks and duplicates: new sessions with a copy of another's transcript and conversation. A rewind shares these steps.
import { NO_GATE } from '../../gate/machine.ts';
import type { Conversation } from '../../session/conversations.ts';
import { type RewindTarget, rewind } from '../../session/fold-rewind.ts';
import type { Item, MessageItem } from '../../session/items.ts';
import { messageLabel } from '../../session/message.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { isInTurn } from '../../session/turn.ts';
import { logFailure } from '../../system/log.ts';
import { Refusal } from '../../system/refusal.ts';
import { oneLine } from '../../text/format.ts';
import { copyMark, type EngineContext, engineContextOf } from '../gates/engine-files.ts';
import { matchingPages } from '../search/transcript.ts';
import { newSessionId } from '../sessions/create.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Recorder } from '../sessions/recorder.ts';
import type { Sessions } from '../sessions/registry.ts';
import { conversationOf, whenWritten } from './conversation.ts';
import { storeSession } from './staging.ts';

/** Room for a suffix within the longest name. */
const STEM_LENGTH = 44;
const LABEL_LENGTH = 300;
const MOST_MESSAGES = 200;

/** A new session with all that came before a message, or with everything where none is given. */
export async function forkSession(
  sessions: Sessions,
  source: HostedSession,
  before?: MessageRef,
): Promise<HostedSession> {
  const target = before && (await rewindTargetBefore(source, messageAt(source, before)));
  const state = target ? rewind(source.state, target) : await duplicateState(source);
  const copy = await sessions.reopen(await storeCopy(sessions, source, state, target ? 'fork' : 'copy'));
  copy.env.inherit(source.env);
  return copy;
}

async function duplicateState(source: HostedSession): Promise<SessionState> {
  await whenWritten(source);
  const { state } = source;
  const original = conversationOf(source);
  const conversation = original ? (await copyWithMark(engineContextOf(source), original)).id : null;
  return { ...state, info: { ...state.info, conversation } };
}

/** Stores a state of `source` as a closed session of its own, in which nothing is under way, and returns its id. */
export async function storeCopy(
  sessions: Sessions,
  source: HostedSession,
  state: SessionState,
  suffix: string,
): Promise<string> {
  const name = `${[...state.info.name].slice(0, STEM_LENGTH).join('')}-${suffix}`;
  const info: SessionInfo = { ...state.info, id: newSessionId(), name, createdAt: Date.now() };
  const copy: SessionState = {
    ...state,
    info,
    queue: [],
    shellCommand: undefined,
    shellProcess: undefined,
    cutOff: undefined,
    // Claude waits at a gate in the copy too, and its menu is nowhere else.
    gate: isInTurn(state) ? NO_GATE : { up: state.gate.up },
    awaitingReport: false,
    round: undefined,
    finishedAt: undefined,
    limitResetsAt: undefined,
    meters: { ...state.meters, cost: 0, reportedCost: undefined },
  };
  await storeSession(sessions, copy, async (recorder, journal) => {
    recorder.record({ type: 'process-ended' });
    await journal.copyPagesFrom(source.journal, state.page);
  });
  return info.id;
}

export type MessageRef = Pick<MessageItem, 'id' | 'page'>;

export function messageAt(session: HostedSession, { id, page }: MessageRef): MessageItem {
  const item = session.page(page).find((each) => each.id === id);
  if (item?.kind !== 'message' || !item.after) throw new Refusal('That message is not in the conversation.');
  return item;
}

/** The session as it stood before a message, with a new conversation that ends there. */
export async function rewindTargetBefore(session: HostedSession, item: MessageItem): Promise<RewindTarget> {
  const copy = await copyBefore(session, item);
  const { page } = item;
  const onPage = session.page(page);
  const carried = session.state.items.filter((each) => each.page < page);
  const earlier = onPage.slice(
    0,
    onPage.findIndex(({ id }) => id === item.id),
  );
  const { plan, meters } = session.journal.stateBefore(item);
  const lastEntries = await copy?.lastEntries(1);
  return {
    conversation: copy?.id ?? null,
    lastEntry: lastEntries?.at(-1) ?? null,
    page,
    items: [...carried, ...earlier],
    plan,
    checklist: copy ? session.state.checklist : [],
    runPages: session.state.runPages.filter((each) => each < page || (each === page && earlier.some(hasRun))),
    contextTokens: meters.contextTokens,
  };
}

const hasRun = (item: Item): boolean => item.kind === 'tool' && item.run !== undefined;

/**
 * A copy of the conversation up to a message, or nothing for a first message. A message from before a `/clear` is in an
 * earlier conversation.
 */
async function copyBefore(session: HostedSession, item: MessageItem): Promise<Conversation | undefined> {
  if (!item.after?.conversation) return undefined;
  await whenWritten(session);
  for (const id of new Set([session.info.conversation, item.after.conversation])) {
    const conversation = conversationOf(session, id);
    const cut = await conversation?.cutBefore(item);
    if (!conversation || !cut) continue;
    if (cut.kind === 'start') return undefined;
    return copyWithMark(engineContextOf(session), conversation, cut.kind === 'before' ? cut.entry : undefined);
  }
  throw new Refusal('Claude Code no longer has the conversation that held this message.');
}

/** Copies a conversation, up to an entry if one is given, along with a workflow engine's mark on it. */
export async function copyWithMark(
  engine: EngineContext,
  source: Conversation,
  beforeEntry?: string,
): Promise<Conversation> {
  const copy = await source.copy(beforeEntry);
  // The mark serves another program, so one that can't be written holds up nothing.
  await copyMark(engine, source.id, copy.id).catch(logFailure('warn', `Can't copy the mark of ${source.id}`));
  return copy;
}

export interface SentMessage extends Pick<MessageItem, 'id' | 'page' | 'at'> {
  readonly text: string;
}

/** The messages that a fork or a rewind can go back to, newest first. */
export async function sentMessages(session: Recorder, query: string, signal: AbortSignal): Promise<SentMessage[]> {
  const found: SentMessage[] = [];
  for await (const { items } of matchingPages(session, {
    query,
    from: session.state.page,
    direction: -1,
    readsLongResults: false,
    signal,
  })) {
    for (const item of items.toReversed())
      if (item.kind === 'message' && item.after)
        found.push({
          id: item.id,
          page: item.page,
          at: item.at,
          text: oneLine(messageLabel(item.message), LABEL_LENGTH),
        });
    if (found.length >= MOST_MESSAGES) break;
  }
  return found;
}
