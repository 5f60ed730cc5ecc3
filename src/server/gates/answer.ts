import { randomUUID } from 'node:crypto';
import { optionOf } from '../../gate/gate.ts';
import { gateQuestion, heldOption } from '../../gate/machine.ts';
import { answerWord } from '../../question/answer.ts';
import type { Answer, Choice, Question } from '../../question/question.ts';
import { isInTurn } from '../../session/turn.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { changeGate } from './change.ts';
import { checkKept } from './keep.ts';

/** Sends a row's answer as the next message, or holds it while Claude works. */
export function answerGate(session: HostedSession, question: Question, [answer]: Answer, env: Environment): void {
  if (!session.claude) checkKept(session);
  const { gate } = session.state;
  const choice = gate.up && gateQuestion(gate)?.id === question.id && optionOf(gate.up.gate, answer?.keys[0]);
  if (!choice) throw new Refusal('Nothing was sent: the conversation has moved on from that question.');
  if (isInTurn(session.state)) changeGate(session, { type: 'held', key: choice.key });
  else sendOption(session, choice, env);
}

export function sendHeld(session: HostedSession): void {
  const choice = heldOption(session.state.gate);
  if (!choice || isInTurn(session.state)) return;
  try {
    sendOption(session, choice);
  } catch (error) {
    changeGate(session, { type: 'released' });
    session.record({ type: 'noticed', tone: 'warning', text: `The queued answer was not sent. ${errorText(error)}` });
  }
}

export function releaseHeld(session: HostedSession, question: string): void {
  const { gate } = session.state;
  if (gateQuestion(gate)?.id !== question) throw new Refusal('Too late: Claude finished before it was taken back.');
  changeGate(session, { type: 'released' });
}

function sendOption(session: HostedSession, choice: Choice, env?: Environment): void {
  const question = session.state.gate.up?.gate.step.title ?? '';
  const origin = { kind: 'gate', question, label: choice.head } as const;
  session.send({ id: randomUUID(), text: answerWord(choice), origin, literal: true }, env);
}
