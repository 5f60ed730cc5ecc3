// Runs a session's rounds as a thread: it feeds the state machine, and does what that calls for.
import { isDeepStrictEqual } from 'node:util';
import type { Send, SendVerdict } from '../../session/agent.ts';
import { CUT_OFF_REPLY, type DelegatedWork, finalReply, followWork, startWork } from '../../session/delegated-work.ts';
import type { JournalEvent } from '../../session/events.ts';
import { fold } from '../../session/fold.ts';
import type { Reply } from '../../session/message.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { isInTurn } from '../../session/turn.ts';
import { derivedId } from '../../system/ids.ts';
import { errorText } from '../../text/format.ts';
import { type Decision, decisionOf, deliveryReceipt, sendQuestion } from '../../thread/approval.ts';
import { asksFirst, threadIdOf } from '../../thread/membership.ts';
import { delegationMessage, repliesToReport, report, truncateReply } from '../../thread/relay.ts';
import {
  type AnsweredSend,
  NO_ROUND,
  owesReport,
  type RoundEffect,
  type RoundEvent,
  type Send as RoundSend,
  stepRound,
  storedRound,
} from '../../thread/round.ts';
import type { ReportEntry } from '../../thread/types.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { addresseeOf } from './membership.ts';

const EMPTY =
  'Nothing was sent: the message is empty. There is no need to subscribe, since the report comes by itself.';
const WITHDRAWN = 'Nothing was sent: the question was withdrawn, or that session is no longer a sub-thread.';

/** What stands for the reply of a sub-thread that has been closed or taken out of its thread. */
export const replyOnLeaving = (info: SessionInfo | undefined): Reply =>
  info && !info.closed
    ? { outcome: 'stopped', text: 'The user took it out of the thread before it had replied.' }
    : { outcome: 'closed', text: 'The user closed it before it had replied.' };

export class RoundRunner {
  private round = NO_ROUND;
  /** By send id: takes back the question about it. */
  private readonly asking = new Map<string, AbortController>();
  /** By send id: how far its sub-thread has come. */
  private readonly working = new Map<string, DelegatedWork>();

  constructor(
    private readonly sessions: Sessions,
    private readonly thread: HostedSession,
  ) {}

  async send({ callId, to, message }: Send, signal: AbortSignal): Promise<SendVerdict> {
    const addressee = addresseeOf(this.sessions, this.thread, to) ?? { refusal: `${to} is no longer a sub-thread.` };
    if ('refusal' in addressee) return { outcome: 'refused', reason: addressee.refusal };
    if (!message.trim()) return { outcome: 'refused', reason: EMPTY };
    const [{ subThread }, id] = [addressee, derivedId(`${this.thread.id} ${callId}`)];
    // The last server delivered it, and died before Claude had heard so.
    const [[accepted] = []] = subThread.replayFrom(id);
    if (accepted?.type === 'message-accepted' && accepted.message.origin.kind === 'thread')
      return {
        outcome: 'delivered',
        note: deliveryReceipt(subThread.info.name, message, accepted.message.origin.body),
      };
    return this.propose(id, subThread, message, signal);
  }

  /**
   * Goes on with the round that an earlier server stored, whose sends count only if it `isOpen`. Each sub-thread's
   * journal says how far its work has come.
   */
  restore(isOpen: boolean): void {
    const { round } = this.thread.state;
    if (!round) return;
    // A send is stored before it is delivered. If it never was, its call asks again.
    const wasDelivered = ({ id, to, stage }: RoundSend): boolean =>
      stage === 'answered' || (this.sessions.get(to)?.state.recentMessages.includes(id) ?? true);
    this.round = { ...round, inTurn: this.isInTurn, sends: isOpen ? round.sends.filter(wasDelivered) : [] };
    for (const { id, to, stage } of this.round.sends) if (stage === 'working') this.replayWork(id, to);
    this.apply({ type: 'turn', inTurn: this.isInTurn });
  }

  private replayWork(id: string, to: string): void {
    const subThread = this.sessions.get(to);
    this.working.set(id, startWork(id));
    for (const [event, before, after] of subThread?.replayFrom(id) ?? []) this.follow(id, event, before, after);
    if (!subThread || threadIdOf(subThread.info) !== this.thread.id)
      this.step({ type: 'left', to, reply: replyOnLeaving(subThread?.info) });
    // A thread that goes on without it is told so, and is not left waiting for the user.
    else if (subThread.state.cutOff) this.step({ type: 'replied', id, reply: CUT_OFF_REPLY });
  }

  private async propose(id: string, to: HostedSession, written: string, signal: AbortSignal): Promise<SendVerdict> {
    let effect = this.step({ type: 'proposed', id, to: to.id, ask: asksFirst(this.thread.info) });
    let text = written;
    if (effect?.type === 'ask') {
      const decision = await this.ask(id, to, written, signal);
      effect = this.step({ type: decision.verdict === 'send' ? 'approved' : 'refused', id });
      if (decision.verdict === 'refuse') return { outcome: 'refused', reason: decision.reason };
      text = decision.text;
    }
    if (effect?.type !== 'deliver') return { outcome: 'refused', reason: WITHDRAWN };
    const trouble = this.deliver(id, to, text);
    return trouble
      ? { outcome: 'refused', reason: trouble }
      : { outcome: 'delivered', note: deliveryReceipt(to.info.name, written, text) };
  }

  followTurn(): void {
    if (this.isInTurn !== this.round.inTurn) this.apply({ type: 'turn', inTurn: this.isInTurn });
  }

  followSubThread(subThread: HostedSession, event: JournalEvent, before: SessionState): void {
    // The session's own state may be some events ahead by now.
    for (const { id, to } of this.round.sends)
      if (to === subThread.id && this.working.has(id)) this.follow(id, event, before, fold(before, event));
  }

  /** A thread that can't take a message now counts as in a turn, so that its report is not lost. */
  private get isInTurn(): boolean {
    return isInTurn(this.thread.state) || this.thread.runtime.refusal !== undefined;
  }

  private follow(id: string, event: JournalEvent, before: SessionState, after: SessionState): void {
    const work = this.working.get(id);
    if (!work) return;
    const next = followWork(work, event, before, after);
    const reply = finalReply(next, after);
    this.working.set(id, next);
    if (reply) this.step({ type: 'replied', id, reply });
  }

  step(event: RoundEvent): RoundEffect | undefined {
    if (event.type !== 'ended') this.followTurn();
    return this.apply(event);
  }

  private apply(event: RoundEvent): RoundEffect | undefined {
    const { round, effect } = stepRound(this.round, event);
    const hasChanged = !isDeepStrictEqual(storedRound(round), storedRound(this.round));
    this.round = round;
    for (const id of this.working.keys())
      if (!round.sends.some((send) => send.id === id && send.stage === 'working')) this.working.delete(id);
    // The report goes first, so that the thread is never seen idle between the two.
    if (effect?.type === 'report') deliverReport(this.sessions, this.thread, effect.sends);
    this.thread.recordTogether(undefined, () => {
      if (hasChanged) this.thread.record({ type: 'round-changed', round: storedRound(this.round) });
      const awaiting = owesReport(this.round);
      if (awaiting !== this.thread.state.awaitingReport) this.thread.record({ type: 'awaiting-report', awaiting });
    });
    for (const [id, question] of this.asking) if (!this.round.sends.some((send) => send.id === id)) question.abort();
    return effect;
  }

  private async ask(id: string, to: HostedSession, text: string, signal: AbortSignal): Promise<Decision> {
    const withdrawal = new AbortController();
    this.asking.set(id, withdrawal);
    const question = sendQuestion(to.info.name, text, asksFirst(this.thread.info));
    const answer = await this.thread.ask(question, AbortSignal.any([signal, withdrawal.signal]));
    this.asking.delete(id);
    return answer ? decisionOf(answer, text) : { verdict: 'refuse', reason: WITHDRAWN };
  }

  /** Returns why the sub-thread could not take the message, if it could not. */
  private deliver(id: string, to: HostedSession, text: string): string | undefined {
    this.working.set(id, startWork(id));
    try {
      to.delivery.send(delegationMessage(id, this.thread.info, text), this.thread.env.current);
    } catch (error) {
      this.step({ type: 'replied', id, reply: { outcome: 'failed', text: errorText(error) } });
      return errorText(error);
    }
    return undefined;
  }
}

/** Composes the report now, so that it gives the names that the sub-threads have now. */
function deliverReport(sessions: Sessions, thread: HostedSession, sends: readonly AnsweredSend[]): void {
  try {
    const entries = repliesToReport(sends).map((send) => entryFor(sessions, thread, send));
    thread.delivery.send(report(derivedId(`report ${sends[0]?.id}`), entries));
  } catch (error) {
    const text = `The report could not be delivered, but each sub-thread still has its reply. ${errorText(error)}`;
    thread.record({ type: 'noticed', tone: 'error', text });
  }
}

/** The whole of a cut reply is kept with the thread, where it outlasts the sub-thread. */
function entryFor(sessions: Sessions, { journal }: HostedSession, { id, to, reply }: AnsweredSend): ReportEntry {
  const from = { id: to, name: sessions.store.state.sessions[to]?.name ?? to };
  const text = truncateReply(reply.text);
  if (text === reply.text) return { ...reply, from };
  journal.saveResult(id, reply.text);
  return { ...reply, from, text, cut: { fullLength: reply.text.length, id, path: journal.resultPath(id) } };
}
