// Follows each message to its reply.

import type { JournalEvent } from '../../session/events.ts';
import type { Reply } from '../../session/message.ts';
import { followReply, type ReplyProgress, startReplyProgress } from '../../session/reply.ts';
import type { SessionState } from '../../session/state.ts';
import type { Recorder } from './recorder.ts';

/** Enough for a client that lost its link while it waited, and asks again. */
const KEPT_REPLIES = 32;
const NO_REPLY: Reply = { outcome: 'stopped', text: '' };

export class Replies {
  private readonly pending = new Map<string, { progress: ReplyProgress; resolve: (reply: Reply) => void }>();
  private readonly replies = new Map<string, Promise<Reply>>();

  constructor(private readonly session: Pick<Recorder, 'replayFrom'>) {}

  /** A message from before this server's start is followed through the journal. One that is not recent was cut off. */
  to(messageId: string): Promise<Reply> {
    const known = this.replies.get(messageId);
    if (known) return known;
    let progress: ReplyProgress | undefined;
    for (const [event, before, after] of this.session.replayFrom(messageId)) {
      progress = followReply(progress ?? startReplyProgress(messageId), event, before, after);
      if (progress.reply) return Promise.resolve(progress.reply);
    }
    return progress ? this.expect(messageId, progress) : Promise.resolve(NO_REPLY);
  }

  expect(messageId: string, progress: ReplyProgress = startReplyProgress(messageId)): Promise<Reply> {
    const finished = [...this.replies.keys()].filter((id) => !this.pending.has(id));
    for (const id of finished.slice(0, -KEPT_REPLIES)) this.replies.delete(id);
    const { promise, resolve } = Promise.withResolvers<Reply>();
    this.pending.set(messageId, { progress, resolve });
    this.replies.set(messageId, promise);
    return promise;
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
