import type { JournalEvent } from '../../session/events.ts';
import type { Reply } from '../../session/message.ts';
import { followReply, type ReplyProgress, startReplyProgress } from '../../session/reply.ts';
import type { SessionState } from '../../session/state.ts';

/** Enough for a client that lost its link while it waited, and asks again. */
const KEPT_REPLIES = 32;

/** Follows each message to its reply. */
export class Replies {
  private readonly pending = new Map<string, { progress: ReplyProgress; resolve: (reply: Reply) => void }>();
  private readonly replies = new Map<string, Promise<Reply>>();

  /** A message from before a restart was cut off by it, or has been answered to someone else. */
  to(messageId: string): Promise<Reply> {
    return this.replies.get(messageId) ?? Promise.resolve({ outcome: 'stopped', text: '' });
  }

  expect(messageId: string): void {
    const finished = [...this.replies.keys()].filter((id) => !this.pending.has(id));
    for (const id of finished.slice(0, -KEPT_REPLIES)) this.replies.delete(id);
    this.replies.set(
      messageId,
      new Promise((resolve) => this.pending.set(messageId, { progress: startReplyProgress(messageId), resolve })),
    );
  }

  follow(event: JournalEvent, before: SessionState, after: SessionState): void {
    for (const [id, entry] of this.pending) {
      entry.progress = followReply(entry.progress, event, before, after);
      if (!entry.progress.reply) continue;
      this.pending.delete(id);
      entry.resolve(entry.progress.reply);
    }
  }
}
