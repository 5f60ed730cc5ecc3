import { cutGate, stripGates } from '../../gate/cut.ts';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import type { BashOutput } from '../../session/agent.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import type { Feature } from '../feature.ts';
import { holdForClear, rejectReleasedClear, settleClear } from '../sessions/clear.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { answerGate, changeGate, rejectIfMisplaced, rejectMisplaced, sendHeld, warnIfHeldLost } from './answer.ts';
import { writeSent } from './engine-files.ts';
import { gateEnvironment, quietIfMarked } from './environment.ts';
import { saveGateAfterTurn, syncSavedGate } from './saved-gate.ts';
import { gateEventFor, stopsCall } from './translate.ts';

export const gateFeature = (): Feature => ({
  environment: gateEnvironment,
  holdMessage,
  bashOutput,
  onAnswer,
  onEvent,
  onLoad,
  answerGate,
});

function holdMessage(session: HostedSession, message: Message): Promise<void> | undefined {
  // A message that has left the queue by the end of its hold is not delivered.
  if (rejectIfMisplaced(session, message)) return Promise.resolve();
  return holdForClear(session, message)?.then(() => void rejectIfMisplaced(session, message));
}

async function bashOutput(session: HostedSession, { stdout, fromSubagent }: BashOutput): Promise<string | undefined> {
  const cut = fromSubagent ? undefined : cutGate(stdout);
  if (cut) {
    changeGate(session, { type: 'armed', gate: cut.gate });
    await rejectMisplaced(session).catch(console.error);
  }
  // Any command may have left the mark, and the request that follows it should already be a quiet one.
  await quietIfMarked(session).catch(console.error);
  return fromSubagent ? stripGates(stdout) : cut?.stdout;
}

function onAnswer(session: HostedSession, question: QuestionDraft, answer: Answer | undefined): void {
  if (session.state.gate.answered && stopsCall(question, answer)) changeGate(session, { type: 'tool-refused' });
}

function onEvent(session: HostedSession, event: SessionEvent, before: SessionState): void {
  const change = gateEventFor(event, before);
  if (change) {
    changeGate(session, change);
    warnIfHeldLost(session, event, before);
  }
  switch (event.type) {
    case 'message-accepted':
      noteSent(session, event.message);
      break;
    case 'message-rejected':
    case 'message-withdrawn':
      sendHeld(session);
      settleClear(session).catch(console.error);
      break;
    case 'run-changed':
      if (event.change.kind === 'launched') rejectReleasedClear(session).catch(console.error);
      break;
    case 'tool-finished':
      quietIfMarked(session).catch(console.error);
      break;
    case 'turn-ended':
      saveGateAfterTurn(session).catch(console.error);
      sendHeld(session);
      settleClear(session).catch(console.error);
      break;
    case 'process-started':
      // The session has its process only once the start that recorded this has returned.
      setImmediate(() => quietIfMarked(session).catch(console.error));
      syncSavedGate(session);
      break;
    case 'process-ended':
      syncSavedGate(session);
      settleClear(session).catch(console.error);
      break;
  }
}

/** One session's unreadable transcript must not keep the server from starting. */
function onLoad(session: HostedSession, stored: SessionState): void {
  try {
    onEvent(session, { type: 'process-ended' }, stored);
  } catch (error) {
    console.error(error);
  }
}

function noteSent(session: HostedSession, { origin, text }: Message): void {
  writeSent(session, origin.kind === 'gate' ? { answer: text, question: origin.question, label: origin.label } : null);
}
