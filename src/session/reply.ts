// Reply tracking: tells from a session's events when a message has had its reply.
import type { JournalEvent } from './events.ts';
import { isWork } from './items.ts';
import type { Reply } from './message.ts';
import type { SessionState } from './state.ts';

/**
 * Follows one message to the end of the work that it set off: its own turn, the workflows and subagents launched
 * there, and the turns that Claude Code starts by itself to hear from them.
 */
export interface ReplyProgress {
  readonly messageId: string;
  /** Whether the turn in progress is part of it. */
  readonly inTurn: boolean;
  /** The tool calls made in its turns. */
  readonly calls: readonly string[];
  /** Some of its background work has ended, so Claude Code should start a turn for it. */
  readonly expectsTurn: boolean;
  /** How its latest turn ended. */
  readonly latest?: Reply;
  readonly reply?: Reply;
}

export const startReplyProgress = (messageId: string): ReplyProgress => ({
  messageId,
  inTurn: false,
  calls: [],
  expectsTurn: false,
});

/** The progress after one more event. `before` and `after` are the session's state on either side of the event. */
export function followReply(
  progress: ReplyProgress,
  event: JournalEvent,
  before: SessionState,
  after: SessionState,
): ReplyProgress {
  const finish = (outcome: Reply['outcome'], text = progress.latest?.text ?? ''): ReplyProgress => ({
    ...progress,
    reply: { outcome, text },
  });
  switch (event.type) {
    case 'message-started':
      return event.id === progress.messageId ? { ...progress, inTurn: true } : progress;
    case 'message-withdrawn':
      return event.id === progress.messageId ? finish('stopped') : progress;
    case 'message-rejected':
      return event.id === progress.messageId ? finish('failed', event.reason) : progress;
    case 'turn-started':
      return progress.expectsTurn && after.turn?.messages.length === 0
        ? { ...progress, inTurn: true, expectsTurn: false }
        : progress;
    case 'tool-called':
      return progress.inTurn ? { ...progress, calls: [...progress.calls, event.id] } : progress;
    case 'run-changed':
    case 'task-changed':
      return runningWorkCount(progress, after) < runningWorkCount(progress, before)
        ? finishIfIdle({ ...progress, expectsTurn: true }, after)
        : progress;
    case 'turn-ended':
      if (!progress.inTurn) return finishIfIdle(progress, after);
      return finishIfIdle(
        {
          ...progress,
          inTurn: false,
          latest: event.reply,
          expectsTurn: progress.expectsTurn && event.reply.outcome === 'finished',
        },
        after,
      );
    case 'busy':
      return finishIfIdle(progress, after);
    case 'cleared':
      return progress.latest ? finish('stopped') : progress;
    case 'process-ended':
      if (event.spared?.includes(progress.messageId)) return progress;
      if (after.info.closed) return finish('closed');
      return event.failure === undefined ? finish('stopped') : finish('failed', event.failure);
    default:
      return progress;
  }
}

/**
 * Sets the reply once no work is left. An expected turn may never come, as when a run is stopped: then Claude Code goes
 * idle instead.
 */
function finishIfIdle(progress: ReplyProgress, state: SessionState): ReplyProgress {
  const isIdle = !progress.inTurn && runningWorkCount(progress, state) === 0 && !(progress.expectsTurn && state.busy);
  if (!isIdle || !progress.latest) return progress;
  const wasStopped =
    progress.expectsTurn &&
    state.items.some(
      (item) =>
        item.kind === 'tool' && progress.calls.includes(item.id) && (item.run ?? item.task)?.status === 'stopped',
    );
  return { ...progress, reply: wasStopped ? { ...progress.latest, outcome: 'stopped' } : progress.latest };
}

const runningWorkCount = (progress: ReplyProgress, state: SessionState): number =>
  state.items.filter((item) => isWork(item) && progress.calls.includes(item.id)).length;
