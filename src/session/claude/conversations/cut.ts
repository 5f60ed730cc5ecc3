import type { MessageItem } from '../../items.ts';
import type { Entry } from './entries.ts';
import { isCompactCommand, messageOf } from './prompts.ts';

/** Where a conversation is cut to leave out a message and all that followed it. */
export type Cut =
  /** Nothing would be left for Claude Code to resume. */
  { readonly kind: 'start' } | { readonly kind: 'before'; readonly entry: string } | { readonly kind: 'end' };

/** Nothing where these entries know neither the message nor its place. */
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
