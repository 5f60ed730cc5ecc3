import type { Entry } from './entries.ts';
import { messageOf } from './prompts.ts';

/**
 * A file also holds the branches that were rewound. This is the one that leads to `leaf`, back through every
 * compaction. Calls made side by side branch off too, and those belong to it.
 */
export function branchOf(entries: readonly Entry[], leaf = entries.at(-1)?.uuid): Entry[] {
  const line = ancestry(entries, leaf);
  const replies = new Set<string | undefined>();
  for (const { body } of line) if (body.kind === 'assistant' && body.reply) replies.add(body.reply);
  const calls = new Set<string | undefined>();
  return entries.filter((entry) => {
    const { body } = entry;
    if (body.kind === 'assistant' && replies.has(body.reply) && !calls.has(entry.uuid)) return calls.add(entry.uuid);
    return line.has(entry) || (body.kind === 'results' && calls.has(entry.parent));
  });
}

function ancestry(entries: readonly Entry[], leaf: string | undefined): Set<Entry> {
  const indexes = new Map<string | undefined, number>();
  for (const [index, { uuid }] of entries.entries()) if (!indexes.has(uuid)) indexes.set(uuid, index);
  const line = new Set<Entry>();
  let index = indexes.get(leaf) ?? -1;
  for (let entry = entries[index]; entry && !line.has(entry); entry = entries[index]) {
    line.add(entry);
    // A parent that a crash tore was most likely the line before.
    index = entry.parent === undefined ? -1 : (indexes.get(entry.parent) ?? index - 1);
  }
  return line;
}

export interface News {
  readonly entries: readonly Entry[];
  /** They follow an earlier point than the last one seen. */
  readonly wasRewound: boolean;
}

/** How far a session has followed its conversation. */
export interface Seen {
  readonly entry: string | null;
  /** The ids of the latest messages that it sent. */
  readonly messages: readonly string[];
  /** Stands in for an entry that Claude Code never wrote. */
  readonly at: number;
}

/** What others have added to a conversation since. The session's own process may have written a little more first. */
export function newsSince(entries: readonly Entry[], seen: Seen): News {
  const hasEntry = entries.some(({ uuid }) => uuid === seen.entry);
  const isSeen = ({ uuid, body, at }: Entry): boolean =>
    (body.kind === 'prompt' && seen.messages.includes(body.id)) || (hasEntry ? uuid === seen.entry : at <= seen.at);
  const written = entries.slice(entries.findLastIndex(isSeen) + 1);
  const start = written.findIndex(isAnothers);
  if (start === -1) return { entries: [], wasRewound: false };
  const [branch, news] = [branchOf(entries), new Set(written.slice(start))];
  const wasRewound = hasEntry && !branch.some(({ uuid }) => uuid === seen.entry);
  return { entries: branch.filter((entry) => news.has(entry)), wasRewound };
}

/** Another host of Claude Code shows by its messages. A command's entry does not always bear the id it was sent with. */
function isAnothers({ isHosted, body }: Entry): boolean {
  const message = body.kind === 'prompt' ? messageOf(body) : undefined;
  return !isHosted || (message !== undefined && !message.text.startsWith('/'));
}
