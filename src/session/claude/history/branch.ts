import type { Entry } from './entries.ts';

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

/** What other programs have added to a conversation since the entry `seen`. With none seen, that is all they wrote. */
export function newsSince(entries: readonly Entry[], seen: string | null): News {
  const branch = branchOf(entries);
  const written = entries.slice(entries.findIndex(({ uuid }) => uuid === seen) + 1);
  const news = new Set(written.slice(written.findLastIndex(({ isHosted }) => isHosted) + 1));
  const wasRewound = written.length < entries.length && !branch.some(({ uuid }) => uuid === seen);
  return { entries: branch.filter((entry) => news.has(entry)), wasRewound };
}
