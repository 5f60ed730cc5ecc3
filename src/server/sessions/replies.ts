import type { Stamped } from '../../session/events.ts';
import type { Reply } from '../../session/message.ts';
import { type Errand, followErrand, newErrand } from '../../session/reply.ts';
import type { SessionState } from '../../session/state.ts';

/** Enough for a client that lost its link while it waited, and asks again. */
const KEPT_REPLIES = 32;

/** Follows each message to its reply. */
export class Replies {
  private readonly errands = new Map<string, { errand: Errand; resolve: (reply: Reply) => void }>();
  private readonly replies = new Map<string, Promise<Reply>>();

  /** A message from before a restart was cut off by it, or has been answered to someone else. */
  to(messageId: string): Promise<Reply> {
    return this.replies.get(messageId) ?? Promise.resolve({ outcome: 'stopped', text: '' });
  }

  expect(messageId: string): void {
    const settled = [...this.replies.keys()].filter((id) => !this.errands.has(id));
    for (const id of settled.slice(0, -KEPT_REPLIES)) this.replies.delete(id);
    this.replies.set(
      messageId,
      new Promise((resolve) => this.errands.set(messageId, { errand: newErrand(messageId), resolve })),
    );
  }

  follow(event: Stamped, before: SessionState, after: SessionState): void {
    for (const [id, entry] of this.errands) {
      entry.errand = followErrand(entry.errand, event, before, after);
      if (!entry.errand.reply) continue;
      this.errands.delete(id);
      entry.resolve(entry.errand.reply);
    }
  }
}
