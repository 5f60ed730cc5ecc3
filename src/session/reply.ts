import type { Stamped } from './events.ts';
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
  /** Some of its background work has ended, so Claude Code owes it a turn. */
  readonly owedTurn: boolean;
  /** How its latest turn ended. */
  readonly latest?: Reply;
  readonly reply?: Reply;
}

export const startReplyProgress = (messageId: string): ReplyProgress => ({
  messageId,
  inTurn: false,
  calls: [],
  owedTurn: false,
});

/** `before` and `after` are the session's state on either side of the event. */
export function followReply(
  progress: ReplyProgress,
  event: Stamped,
  before: SessionState,
  after: SessionState,
): ReplyProgress {
  const settle = (outcome: Reply['outcome'], text = progress.latest?.text ?? ''): ReplyProgress => ({
    ...progress,
    reply: { outcome, text },
  });
  switch (event.type) {
    case 'message-started':
      return event.id === progress.messageId ? { ...progress, inTurn: true } : progress;
    case 'message-withdrawn':
      return event.id === progress.messageId ? settle('stopped') : progress;
    case 'message-rejected':
      return event.id === progress.messageId ? settle('failed', event.reason) : progress;
    case 'turn-started':
      return progress.owedTurn && after.turn?.messages.length === 0
        ? { ...progress, inTurn: true, owedTurn: false }
        : progress;
    case 'tool-called':
      return progress.inTurn ? { ...progress, calls: [...progress.calls, event.id] } : progress;
    case 'run-changed':
    case 'task-changed':
      return workOf(progress, after) < workOf(progress, before)
        ? finishIfQuiet({ ...progress, owedTurn: true }, after)
        : progress;
    case 'turn-ended':
      if (!progress.inTurn) return finishIfQuiet(progress, after);
      return finishIfQuiet(
        {
          ...progress,
          inTurn: false,
          latest: event.reply,
          owedTurn: progress.owedTurn && event.reply.outcome === 'finished',
        },
        after,
      );
    case 'busy':
      return finishIfQuiet(progress, after);
    case 'cleared':
      return progress.latest ? settle('stopped') : progress;
    case 'process-ended':
      if (event.spared?.includes(progress.messageId)) return progress;
      if (after.info.closed) return settle('closed');
      return event.failure === undefined ? settle('stopped') : settle('failed', event.failure);
    default:
      return progress;
  }
}

/** A turn that is owed may never come, as when a run is stopped: then Claude Code goes idle instead. */
function finishIfQuiet(progress: ReplyProgress, state: SessionState): ReplyProgress {
  const isQuiet = !progress.inTurn && workOf(progress, state) === 0 && !(progress.owedTurn && state.busy);
  if (!isQuiet || !progress.latest) return progress;
  const wasStopped =
    progress.owedTurn &&
    state.items.some(
      (item) =>
        item.kind === 'tool' && progress.calls.includes(item.id) && (item.run ?? item.task)?.status === 'stopped',
    );
  return { ...progress, reply: wasStopped ? { ...progress.latest, outcome: 'stopped' } : progress.latest };
}

const workOf = (progress: ReplyProgress, state: SessionState): number =>
  state.items.filter((item) => isWork(item) && progress.calls.includes(item.id)).length;
