import { cutBefore } from '../../session/claude/history/cut.ts';
import { readEntries, readTail } from '../../session/claude/history/entries.ts';
import type { Past } from '../../session/fold-history.ts';
import type { Item, MessageItem } from '../../session/items.ts';
import { Refusal } from '../../system/refusal.ts';
import { placeOf } from '../gates/mark.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { copyWithMark } from './copy.ts';
import { fileOf, whenWritten } from './file.ts';

export type MessagePlace = Pick<MessageItem, 'id' | 'page'>;

export function messageAt(session: HostedSession, { id, page }: MessagePlace): MessageItem {
  const item = session.page(page).find((each) => each.id === id);
  if (item?.kind !== 'message' || !item.after) throw new Refusal('That message is not in the conversation.');
  return item;
}

/** The session as it stood before a message, with a new conversation that ends there. */
export async function pastBefore(session: HostedSession, item: MessageItem): Promise<Past> {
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
    return copyWithMark(placeOf(session), path, cut.kind === 'before' ? cut.entry : undefined);
  }
  throw new Refusal('Claude Code no longer has the conversation that held this message.');
}
