// Claude Code's file checkpoints, as lines of a conversation: a snapshot for each message, and an update for each file
// that Claude first edits after that message. The SDK's copy empties the snapshots and drops the updates.
import * as z from 'zod';
import { parseJson } from '../../../text/json.ts';

const snapshotLine = z.looseObject({
  type: z.literal('file-history-snapshot'),
  snapshot: z.looseObject({ messageId: z.string() }),
});
const deltaLine = z.looseObject({ type: z.literal('file-history-delta'), snapshotMessageId: z.string() });
const checkpointLine = z.discriminatedUnion('type', [snapshotLine, deltaLine]);

export type Checkpoint = z.infer<typeof checkpointLine>;

export const parseCheckpoint = (line: string): Checkpoint | undefined =>
  line.startsWith('{"type":"file-history-') ? checkpointLine.safeParse(parseJson(line)).data : undefined;

const messageIdOf = (checkpoint: Checkpoint): string =>
  checkpoint.type === 'file-history-delta' ? checkpoint.snapshotMessageId : checkpoint.snapshot.messageId;

/** The text of a copy, cut at the message `before`, with the source's checkpoints in place of the emptied ones. */
export async function* withCheckpoints(
  copy: AsyncIterable<string[]>,
  checkpoints: readonly Checkpoint[],
  before?: string,
): AsyncGenerator<string> {
  const left = new Map<string, Checkpoint[]>();
  for (const each of checkpoints) left.set(messageIdOf(each), [...(left.get(messageIdOf(each)) ?? []), each]);
  let lastMessageId: string | undefined;
  const restore = (line: string): string => {
    const emptied = parseCheckpoint(line);
    if (!emptied) return line && `${line}\n`;
    const id = messageIdOf(emptied);
    // A snapshot may be written ahead of its message, and so of the cut.
    const own = id === before ? undefined : left.get(id);
    if (!own) return '';
    left.delete(id);
    lastMessageId = id;
    return own.map(toLine).join('');
  };
  for await (const lines of copy) yield lines.map(restore).join('');
  // A file that was first edited after the cut is still edited, so an earlier message must be able to restore it.
  // Claude Code passes over an update unless both of its ids are in the conversation.
  for (const each of [...left.values()].flat())
    if (lastMessageId && each.type === 'file-history-delta')
      yield toLine({ ...each, messageId: lastMessageId, snapshotMessageId: lastMessageId });
}

const toLine = (checkpoint: Checkpoint): string => `${JSON.stringify(checkpoint)}\n`;
