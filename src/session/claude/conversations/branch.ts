// A conversation is a tree, since its file keeps the branches that were rewound. These rules find positions in it.
import { inSlices } from '../../../system/time-slices.ts';
import type { Cursor, Cut } from '../../conversations.ts';
import type { MessageItem } from '../../items.ts';
import { type Entry, isCompactCommand, messageOf } from './entries.ts';

/**
 * The branch that leads to the last entry, back through every compaction. Tool calls made side by side branch off too,
 * and those belong to it.
 */
export async function branchOf(entries: readonly Entry[]): Promise<Entry[]> {
  const indexes = new Map<string, number>();
  await inSlices(entries, ({ uuid }, index) => indexes.has(uuid) || indexes.set(uuid, index));
  const isOnBranch = new Uint8Array(entries.length);
  const replies = new Set<string | undefined>();
  await inSlices(ancestry(entries, indexes, isOnBranch), ({ body }) => {
    if (body.kind === 'assistant' && body.reply) replies.add(body.reply);
  });

  const belongs = ({ body, parent = '' }: Entry): boolean => {
    if (body.kind === 'assistant') return replies.has(body.reply);
    const index = indexes.get(parent) ?? -1;
    return body.kind === 'results' && isOnBranch[index] === 1 && entries[index]?.body.kind === 'assistant';
  };
  const branch: Entry[] = [];
  await inSlices(entries, (entry, index) => {
    if (!isOnBranch[index] && indexes.get(entry.uuid) === index && belongs(entry)) isOnBranch[index] = 1;
    if (isOnBranch[index]) branch.push(entry);
  });
  return branch;
}

/** Goes from the last entry back to the first, and marks each in `isVisited`. */
function* ancestry(entries: readonly Entry[], indexes: Map<string, number>, isVisited: Uint8Array): Generator<Entry> {
  let index = indexes.get(entries.at(-1)?.uuid ?? '') ?? -1;
  for (let entry = entries[index]; entry && !isVisited[index]; entry = entries[index]) {
    isVisited[index] = 1;
    yield entry;
    // A parent that a crash tore was most likely the line before.
    index = entry.parent === undefined ? -1 : (indexes.get(entry.parent) ?? index - 1);
  }
}

export interface NewEntries {
  readonly entries: readonly Entry[];
  /** They follow an earlier point than the last one seen. */
  readonly wasRewound: boolean;
}

/** What others have added to a conversation since. The session's own process may have written a little more first. */
export async function entriesSince(entries: readonly Entry[], cursor: Cursor): Promise<NewEntries> {
  const hasEntry = entries.some(({ uuid }) => uuid === cursor.entry);
  const isSeen = ({ uuid, body, at }: Entry): boolean =>
    (body.kind === 'prompt' && cursor.messages.includes(body.id)) ||
    (hasEntry ? uuid === cursor.entry : at <= cursor.at);
  const written = entries.slice(entries.findLastIndex(isSeen) + 1);
  const start = written.some((entry) => isUnreported(entry, cursor)) ? 0 : written.findIndex(isExternal);
  if (start === -1) return { entries: [], wasRewound: false };
  const [branch, added] = [await branchOf(entries), new Set(written.slice(start))];
  const wasRewound = hasEntry && !branch.some(({ uuid }) => uuid === cursor.entry);
  return { entries: branch.filter((entry) => added.has(entry)), wasRewound };
}

/** A reply that the session's own process gave after its server was killed. */
const isUnreported = ({ isHosted, isSynthetic, body, at }: Entry, cursor: Cursor): boolean =>
  isHosted && at > cursor.at && body.kind === 'assistant' && !isSynthetic;

/**
 * An entry of Claude Code's own UI, or a message from another program that uses the SDK. Commands don't count, since a
 * command's entry does not always have the id that it was sent with.
 */
function isExternal({ isHosted, body }: Entry): boolean {
  const message = body.kind === 'prompt' ? messageOf(body) : undefined;
  return !isHosted || (message !== undefined && !message.text.startsWith('/'));
}

/** Where to cut before a message. Nothing if the entries have neither the message nor the entry that it followed. */
export function cutBefore({ id, after }: MessageItem, entries: readonly Entry[]): Cut | undefined {
  const own = entries.findIndex(({ body }) => body.kind === 'prompt' && body.id === id);
  if (own !== -1) return cutAt(own, entries);
  // Some commands leave no entry, and then the next message marks the same place.
  const previous = entries.findIndex(({ uuid }) => uuid === after?.entry);
  if (previous === -1) return after?.entry ? undefined : { kind: 'start' };
  return cutAt(
    entries.findIndex((entry, index) => index > previous && isMessage(entry)),
    entries,
  );
}

function cutAt(index: number, entries: readonly Entry[]): Cut {
  const first = entries[index];
  if (!first) return { kind: 'end' };
  if (entries.findIndex(isMessage) === index) return { kind: 'start' };
  // A `/compact` is written after the compaction that it asked for.
  const compaction = entries.findLast(({ body }, at) => at < index && body.kind !== 'hidden');
  const isCompact = isCompactCommand(first);
  return { kind: 'before', entry: (isCompact && compaction?.body.kind === 'compacted' ? compaction : first).uuid };
}

const isMessage = ({ body }: Entry): boolean => body.kind === 'prompt' && messageOf(body) !== undefined;
