// Answering a gate: sending or holding the user's choice, and rejecting a message that would answer one unseen.
import { randomUUID } from 'node:crypto';
import { choiceOf } from '../../gate/gate.ts';
import { type GateEvent, gateQuestion, heldChoice } from '../../gate/machine.ts';
import { answerWord } from '../../question/answer.ts';
import type { Answer, Choice, Question } from '../../question/question.ts';
import type { SessionEvent } from '../../session/events.ts';
import type { Message } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { isInTurn } from '../../session/turn.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText, oneLine } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { syncSavedGate } from './saved-gate.ts';
import { missesItsGate } from './translate.ts';

const UNSEEN = 'Not sent, because Claude would take it as the answer to a question that came after it was written.';
const QUOTED_LENGTH = 20;

/** Sends a row's answer as the next message, or holds it while Claude works. */
export function answerGate(session: HostedSession, question: Question, [answer]: Answer, env: Environment): void {
  if (!session.process) syncSavedGate(session);
  const { gate } = session.state;
  const choice = gate.up && gateQuestion(gate)?.id === question.id && choiceOf(gate.up.gate, answer?.keys[0]);
  if (!choice) throw new Refusal('Nothing was sent: the conversation has moved on from that question.');
  if (isInTurn(session.state)) changeGate(session, { type: 'held', key: choice.key });
  else sendOption(session, choice, env);
}

export function sendHeld(session: HostedSession): void {
  const choice = heldChoice(session.state.gate);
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

/** Rejects a message that Claude Code does not have yet, if it would answer the wrong gate. Returns whether it did. */
export function rejectIfMisplaced(session: HostedSession, { id }: Message): boolean {
  const message = session.state.queue.find((queued) => queued.id === id);
  if (!message || !missesItsGate(session.state, message)) return false;
  session.record({ type: 'message-rejected', id, reason: UNSEEN });
  showDropped(session, message);
  return true;
}

/** Call before Claude reads the output that armed a gate: a queued message would follow it at once, as the answer. */
export async function rejectMisplaced(session: HostedSession): Promise<void> {
  const misplaced = session.state.queue.filter((message) => missesItsGate(session.state, message));
  await session.delivery.reject(misplaced, UNSEEN);
  for (const message of misplaced) showDropped(session, message);
}

/** The transcript says so too, but the rest of Claude's reply may push that off the screen. */
const showDropped = (session: HostedSession, { text }: Message): void =>
  changeGate(session, { type: 'dropped', text: oneLine(text, QUOTED_LENGTH) });

/** Says so when an event has taken away a gate whose answer was still held. */
export function warnIfHeldLost(session: HostedSession, event: SessionEvent, before: SessionState): void {
  const choice = heldChoice(before.gate);
  // A crash just after the answer was stored leaves the gate up until that message starts.
  const started = event.type === 'message-started' ? before.queue.find(({ id }) => id === event.id) : undefined;
  const isSent = (event.type === 'message-accepted' ? event.message : started)?.origin.kind === 'gate';
  if (!choice || isSent || gateQuestion(session.state.gate)?.id === gateQuestion(before.gate)?.id) return;
  const reason = session.state.gate.answered ? 'a message answered the question first' : 'the question has gone';
  const text = `The queued answer "${answerWord(choice)}" was not sent, because ${reason}.`;
  session.record({ type: 'noticed', tone: 'warning', text });
}

function sendOption(session: HostedSession, choice: Choice, env?: Environment): void {
  const question = session.state.gate.up?.gate.step.title ?? '';
  const origin = { kind: 'gate', question, label: choice.head } as const;
  session.delivery.send({ id: randomUUID(), text: answerWord(choice), origin, literal: true }, env);
}

export const changeGate = (session: HostedSession, change: GateEvent): void =>
  session.record({ type: 'gate-changed', change });
