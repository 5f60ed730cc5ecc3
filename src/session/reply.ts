import type { Stamped } from './events.ts';
import { isWork } from './items.ts';
import type { Reply } from './message.ts';
import type { SessionState } from './state.ts';

/**
 * Follows one message to the end of the work that it set off: its own turn, the workflows and subagents launched
 * there, and the turns that Claude Code starts by itself to hear from them.
 */
export interface Errand {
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

export const newErrand = (messageId: string): Errand => ({ messageId, inTurn: false, calls: [], owedTurn: false });

/** `before` and `after` are the session's state on either side of the event. */
export function followErrand(errand: Errand, event: Stamped, before: SessionState, after: SessionState): Errand {
  const settle = (outcome: Reply['outcome'], text = errand.latest?.text ?? ''): Errand => ({
    ...errand,
    reply: { outcome, text },
  });
  switch (event.type) {
    case 'message-started':
      return event.id === errand.messageId ? { ...errand, inTurn: true } : errand;
    case 'message-withdrawn':
      return event.id === errand.messageId ? settle('stopped') : errand;
    case 'message-rejected':
      return event.id === errand.messageId ? settle('failed', event.reason) : errand;
    case 'turn-started':
      return errand.owedTurn && after.turn?.messages.length === 0
        ? { ...errand, inTurn: true, owedTurn: false }
        : errand;
    case 'tool-called':
      return errand.inTurn ? { ...errand, calls: [...errand.calls, event.id] } : errand;
    case 'run-changed':
    case 'task-changed':
      return workOf(errand, after) < workOf(errand, before)
        ? settleIfQuiet({ ...errand, owedTurn: true }, after)
        : errand;
    case 'turn-ended':
      if (!errand.inTurn) return settleIfQuiet(errand, after);
      return settleIfQuiet(
        {
          ...errand,
          inTurn: false,
          latest: event.reply,
          owedTurn: errand.owedTurn && event.reply.outcome === 'finished',
        },
        after,
      );
    case 'busy':
      return settleIfQuiet(errand, after);
    case 'cleared':
      return errand.latest ? settle('stopped') : errand;
    case 'process-ended':
      if (event.spared?.includes(errand.messageId)) return errand;
      if (after.info.closed) return settle('closed');
      return event.failure === undefined ? settle('stopped') : settle('failed', event.failure);
    default:
      return errand;
  }
}

/** A turn that is owed may never come, as when a run is stopped: then Claude Code goes idle instead. */
function settleIfQuiet(errand: Errand, state: SessionState): Errand {
  const isQuiet = !errand.inTurn && workOf(errand, state) === 0 && !(errand.owedTurn && state.busy);
  if (!isQuiet || !errand.latest) return errand;
  const wasStopped =
    errand.owedTurn &&
    state.items.some(
      (item) => item.kind === 'tool' && errand.calls.includes(item.id) && (item.run ?? item.task)?.status === 'stopped',
    );
  return { ...errand, reply: wasStopped ? { ...errand.latest, outcome: 'stopped' } : errand.latest };
}

const workOf = (errand: Errand, state: SessionState): number =>
  state.items.filter((item) => isWork(item) && errand.calls.includes(item.id)).length;
