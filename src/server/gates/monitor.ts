// Keeps a session's gate in step with what happens: a command prints one, a turn ends at it, a message answers it.
import { extractGate, stripGates } from '../../gate/extract.ts';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import type { BashOutput } from '../../session/agent.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { logFailure } from '../../system/log.ts';
import { errorText } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { changeGate, rejectMisplaced, sendHeld, warnIfHeldLost } from './answer.ts';
import { writeSent } from './engine-files.ts';
import { quietIfMarked, restartIfUnmarked } from './environment.ts';
import { saveGateAfterTurn, syncSavedGate } from './saved-gate.ts';
import { gateEventFor, stopsCall } from './translate.ts';

export const gateMonitor =
  (session: HostedSession) =>
  (event: SessionEvent, before: SessionState): void => {
    const change = gateEventFor(event, before);
    if (change) {
      changeGate(session, change);
      warnIfHeldLost(session, event, before);
    }
    switch (event.type) {
      case 'message-accepted':
        noteSent(session, event.message);
        break;
      case 'tool-finished':
        void quietIfMarked(session);
        break;
      case 'turn-ended':
        saveGateAfterTurn(session).catch(logFailure('warn', 'A gate could not be saved'));
        afterWork(session);
        break;
      case 'process-adopted':
      case 'message-rejected':
      case 'message-withdrawn':
        afterWork(session);
        break;
      case 'process-started':
      case 'process-ended':
        syncSavedGate(session);
        break;
    }
  };

/** For whenever Claude may have run out of work. */
function afterWork(session: HostedSession): void {
  restartIfUnmarked(session);
  sendHeld(session);
}

/** Arms the gate that a command has printed, if it has. Returns what Claude should read in place of the output. */
export async function armGate(
  session: HostedSession,
  { stdout, fromSubagent }: BashOutput,
): Promise<string | undefined> {
  const cut = fromSubagent ? undefined : extractGate(stdout);
  if (cut) {
    changeGate(session, { type: 'armed', gate: cut.gate });
    // A message that can't be taken back would answer a gate that the user has not seen.
    await rejectMisplaced(session).catch((error: unknown) =>
      session.runtime.stop(`A queued message could not be kept from answering a gate. ${errorText(error)}`),
    );
  }
  // Any command may have left the mark, and the request that follows it should already be a quiet one.
  await quietIfMarked(session);
  return fromSubagent ? stripGates(stdout) : cut?.stdout;
}

/** Call before Claude Code hears the answer to a prompt. There is none to one that was withdrawn. */
export function noteAnswer(session: HostedSession, question: QuestionDraft, answer: Answer | undefined): void {
  if (session.state.gate.answered && stopsCall(question, answer)) changeGate(session, { type: 'tool-refused' });
}

function noteSent(session: HostedSession, { origin, text }: Message): void {
  writeSent(session, origin.kind === 'gate' ? { answer: text, question: origin.question, label: origin.label } : null);
}
