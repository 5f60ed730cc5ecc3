import { inSlices } from '../../../system/time-slices.ts';
import type { Entry } from './entries.ts';
import { messageOf } from './prompts.ts';

/**
 * A file also holds the branches that were rewound. This is the one that leads to its last entry, back through every
 * compaction. Calls made side by side branch off too, and those belong to it.
 */
export async function branchOf(entries: readonly Entry[]): Promise<Entry[]> {
  const indexes = new Map<string, number>();
  await inSlices(entries, ({ uuid }, index) => indexes.has(uuid) || indexes.set(uuid, index));
  const isKept = new Uint8Array(entries.length);
  const replies = new Set<string | undefined>();
  await inSlices(ancestry(entries, indexes, isKept), ({ body }) => {
    if (body.kind === 'assistant' && body.reply) replies.add(body.reply);
  });

  const belongs = ({ body, parent = '' }: Entry): boolean => {
    if (body.kind === 'assistant') return replies.has(body.reply);
    const index = indexes.get(parent) ?? -1;
    return body.kind === 'results' && isKept[index] === 1 && entries[index]?.body.kind === 'assistant';
  };
  const branch: Entry[] = [];
  await inSlices(entries, (entry, index) => {
    if (!isKept[index] && indexes.get(entry.uuid) === index && belongs(entry)) isKept[index] = 1;
    if (isKept[index]) branch.push(entry);
  });
  return branch;
}

/** Goes from the last entry back to the first, and marks each in `isMet`. */
function* ancestry(entries: readonly Entry[], indexes: Map<string, number>, isMet: Uint8Array): Generator<Entry> {
  let index = indexes.get(entries.at(-1)?.uuid ?? '') ?? -1;
  for (let entry = entries[index]; entry && !isMet[index]; entry = entries[index]) {
    isMet[index] = 1;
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

/** How far a session has followed its conversation. */
export interface Seen {
  readonly entry: string | null;
  /** The ids of the latest messages that it sent. */
  readonly messages: readonly string[];
  /** When it last heard Claude. This also stands in for an entry that Claude Code never wrote. */
  readonly at: number;
}

/** What others have added to a conversation since. The session's own process may have written a little more first. */
export async function entriesSince(entries: readonly Entry[], seen: Seen): Promise<NewEntries> {
  const hasEntry = entries.some(({ uuid }) => uuid === seen.entry);
  const isSeen = ({ uuid, body, at }: Entry): boolean =>
    (body.kind === 'prompt' && seen.messages.includes(body.id)) || (hasEntry ? uuid === seen.entry : at <= seen.at);
  const written = entries.slice(entries.findLastIndex(isSeen) + 1);
  const start = written.some((entry) => wentUnheard(entry, seen)) ? 0 : written.findIndex(isAnothers);
  if (start === -1) return { entries: [], wasRewound: false };
  const [branch, news] = [await branchOf(entries), new Set(written.slice(start))];
  const wasRewound = hasEntry && !branch.some(({ uuid }) => uuid === seen.entry);
  return { entries: branch.filter((entry) => news.has(entry)), wasRewound };
}

/** A process whose server was killed goes on with its turn. What Claude Code makes up at a resume is no part of it. */
const wentUnheard = ({ isHosted, body, at }: Entry, seen: Seen): boolean =>
  isHosted && at > seen.at && body.kind === 'assistant' && body.message.message.model !== '<synthetic>';

/** Another host of Claude Code shows by its messages. A command's entry does not always bear the id it was sent with. */
function isAnothers({ isHosted, body }: Entry): boolean {
  const message = body.kind === 'prompt' ? messageOf(body) : undefined;
  return !isHosted || (message !== undefined && !message.text.startsWith('/'));
}
