import { NO_GATE } from '../../gate/machine.ts';
import { copyConversation } from '../../session/claude/conversations/copy.ts';
import { cutBefore } from '../../session/claude/conversations/cut.ts';
import { readEntries, readTail } from '../../session/claude/conversations/entries.ts';
import { conversationIn } from '../../session/claude/files.ts';
import { type RewindTarget, rewind } from '../../session/fold-rewind.ts';
import type { Item, MessageItem } from '../../session/items.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { isInTurn } from '../../session/turn.ts';
import { Refusal } from '../../system/refusal.ts';
import { copyMark, type EngineContext, engineContextOf } from '../gates/engine-files.ts';
import { newSessionId } from '../sessions/create.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { fileOf, whenWritten } from './file.ts';
import { storeSession } from './staging.ts';

/** Room for a suffix within the longest name. */
const STEM_LENGTH = 44;

/** A new session with all that came before a message, or with everything where none is given. */
export async function forkSession(
  sessions: Sessions,
  source: HostedSession,
  before?: MessageRef,
): Promise<HostedSession> {
  const past = before && (await rewindTargetBefore(source, messageAt(source, before)));
  const state = past ? rewind(source.state, past) : await duplicateState(source);
  const copy = await sessions.reopen(await storeCopy(sessions, source, state, past ? 'fork' : 'copy'));
  copy.inheritEnvironment(source);
  return copy;
}

async function duplicateState(source: HostedSession): Promise<SessionState> {
  await whenWritten(source);
  const { state } = source;
  const path = fileOf(source);
  const conversation = path ? await copyWithMark(engineContextOf(source), path) : null;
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
    // Claude waits at a gate in the copy too, and its menu is nowhere else.
    gate: isInTurn(state) ? NO_GATE : { up: state.gate.up },
    awaitingReport: false,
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
  const path = fileOf(session, copy);
  const lastEntry = (path && (await readTail(path, ({ length }) => length > 0)).entries.at(-1)?.uuid) ?? null;
  return {
    conversation: copy,
    lastEntry,
    page,
    items: [...carried, ...earlier],
    plan,
    checklist: copy ? session.state.checklist : [],
    runPages: session.state.runPages.filter((each) => each < page || (each === page && earlier.some(hasRun))),
    contextTokens: meters.contextTokens,
  };
}

const hasRun = (item: Item): boolean => item.kind === 'tool' && item.run !== undefined;

/** A message from before a `/clear` is in another conversation than the session's present one. */
async function copyBefore(session: HostedSession, item: MessageItem): Promise<string | null> {
  if (!item.after?.conversation) return null;
  await whenWritten(session);
  for (const conversation of new Set([session.info.conversation, item.after.conversation])) {
    const path = fileOf(session, conversation);
    const cut = path && cutBefore(item, await readEntries(path));
    if (!cut) continue;
    if (cut.kind === 'start') return null;
    return copyWithMark(engineContextOf(session), path, cut.kind === 'before' ? cut.entry : undefined);
  }
  throw new Refusal('Claude Code no longer has the conversation that held this message.');
}

/** Copies the conversation at `path`, up to the entry `before`, with what goes by its id. Returns the copy's id. */
export async function copyWithMark(place: EngineContext, path: string, before?: string): Promise<string> {
  const copy = await copyConversation(place.env, path, before);
  // The mark serves another program, so one that can't be written holds up nothing.
  await copyMark(place, conversationIn(path), copy).catch(console.error);
  return copy;
}
