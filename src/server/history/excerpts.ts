import { branchOf } from '../../session/claude/conversations/branch.ts';
import { type Entry, readTail } from '../../session/claude/conversations/entries.ts';
import { messageOf } from '../../session/claude/conversations/prompts.ts';
import type { MessageItem } from '../../session/items.ts';
import type { Message } from '../../session/message.ts';
import { messageLabel, typedText } from '../../session/message.ts';
import { Journal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { oneLine } from '../../text/format.ts';
import { matchingPages } from '../search/pages.ts';
import type { Recorder } from '../sessions/recorder.ts';

/** One side's words, shortened for a preview. */
export interface Excerpt {
  readonly isUsers: boolean;
  readonly text: string;
}

export interface SentMessage extends Pick<MessageItem, 'id' | 'page' | 'at'> {
  readonly text: string;
}

const PREVIEW_REMARKS = 8;
const REMARK_LENGTH = 300;
const MOST_MESSAGES = 200;

export async function lastRemarksInFile(path: string): Promise<Excerpt[]> {
  const { entries } = await readTail(path, (tail) => tail.flatMap(remarksIn).length >= PREVIEW_REMARKS);
  return shorten((await branchOf(entries)).flatMap(remarksIn));
}

export function remarksIn({ body }: Entry): Excerpt[] {
  const message = body.kind === 'prompt' && messageOf(body);
  if (message) return usersRemark(message);
  const blocks = body.kind === 'assistant' ? body.message.message.content : [];
  return blocks.flatMap((block) => (block.type === 'text' ? [{ isUsers: false, text: block.text }] : []));
}

export function lastRemarksInJournal(store: Store, id: string): Excerpt[] {
  const { journal, state } = Journal.open(store.journalFolder(id), store.state.sessions[id]);
  const items = [state.page - 1, state.page].flatMap((page) => (page < 0 ? [] : journal.read(page)));
  return shorten(
    items.flatMap((item): Excerpt[] => {
      if (item.kind === 'message') return usersRemark(item.message);
      return item.kind === 'text' ? [{ isUsers: false, text: item.text }] : [];
    }),
  );
}

const shorten = (remarks: readonly Excerpt[]): Excerpt[] =>
  remarks.slice(-PREVIEW_REMARKS).map(({ isUsers, text }) => ({ isUsers, text: oneLine(text, REMARK_LENGTH) }));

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
          text: oneLine(messageLabel(item.message), REMARK_LENGTH),
        });
    if (found.length >= MOST_MESSAGES) break;
  }
  return found;
}

function usersRemark(message: Message): Excerpt[] {
  const text = typedText(message);
  return text === undefined ? [] : [{ isUsers: true, text }];
}
