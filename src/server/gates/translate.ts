// The rules that say what a session's events and messages mean for its gate.
import { type GateEvent, hasUnseenGate, returningGate } from '../../gate/machine.ts';
import { chosenRows } from '../../question/answer.ts';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { Message } from '../../session/message.ts';
import { isClear, isLocalCommand, needsOwnUi } from '../../session/slash-commands.ts';
import type { SessionState } from '../../session/state.ts';
import { isBehindClear } from '../../session/turn.ts';

/** What an event of the session means for its gate, given the state that the event found. */
export function gateEventFor(event: SessionEvent, before: SessionState): GateEvent | undefined {
  const { gate, turn, queue } = before;
  if (!gate.up && !gate.armed && !gate.answered) return undefined;
  switch (event.type) {
    // Between turns the gate goes at once, so that it can't be answered twice while a process starts.
    case 'message-accepted':
      return !turn && answersAtOnce(before, event.message) ? { type: 'answered' } : undefined;
    case 'message-started':
      return gate.up && queue.some((message) => message.id === event.id && isAnswer(message))
        ? { type: 'answered' }
        : undefined;
    case 'message-withdrawn':
      return !turn && gate.answered && queue.every(({ id }) => id === event.id) ? { type: 'interrupted' } : undefined;
    case 'tool-called':
      return gate.answered && { type: 'tool-called' };
    case 'turn-ended': {
      const { outcome, text } = event.reply;
      const isAnswerLost = (outcome === 'failed' || needsOwnUi(text)) && returningGate(gate) !== undefined;
      return { type: outcome === 'stopped' || isAnswerLost ? 'interrupted' : 'turn-ended' };
    }
    case 'process-ended':
      if (turn) return { type: 'cut-off' };
      return gate.answered || gate.up?.held ? { type: 'interrupted' } : undefined;
    case 'rewound':
    case 'cleared':
      return { type: 'cleared' };
    default:
      return undefined;
  }
}

/** Whether a call of the main conversation, which waited for the user, will now never run. */
export function stopsCall({ kind, asker, steps }: QuestionDraft, answer: Answer | undefined): boolean {
  // A request for input comes from a tool that is already running.
  if (asker || kind === 'input') return false;
  const rows = steps.flatMap((step, index) => chosenRows(step, answer?.[index] ?? { keys: [] }));
  return !answer || rows.some(({ verdict }) => verdict === 'deny');
}

/** Whether a queued message would reach Claude as the answer to a gate that it was not meant for. */
export const missesItsGate = (state: SessionState, message: Message): boolean =>
  isAnswer(message) && hasUnseenGate(state.gate, message.seenGate) && !isBehindClear(state, message.id);

const answersAtOnce = ({ gate, queue }: SessionState, message: Message): boolean =>
  gate.up !== undefined && isAnswer(message) && !hasUnseenGate(gate, message.seenGate) && !queue.some(isClear);

/** Whatever the user says next is read as the answer. A thread's message or a `!` command's output is not. */
export function isAnswer(message: Message): boolean {
  const { kind } = message.origin;
  return kind === 'user' ? !isLocalCommand(message) && !isClear(message) : kind === 'gate' || kind === 'request';
}
