// The state machine of a thread's round: sends, their approval and replies, and when the report is due.
import type { Reply } from '../session/message.ts';
import type { NarratedReply } from './types.ts';

/** With asking off, a thread asks again after this many rounds with no word from the user. */
export const UNATTENDED_ROUNDS = 10;
/** The same for sends, since a turn that never ends never finishes a round. */
export const UNATTENDED_SENDS = 100;

interface SendBase {
  readonly id: string;
  /** The id of the sub-thread. */
  readonly to: string;
}

export interface AnsweredSend extends SendBase {
  readonly stage: 'answered';
  readonly reply: NarratedReply;
}

export type Send = (SendBase & { readonly stage: 'asking' | 'working' }) | AnsweredSend;

/** A thread's delegated work. A round is the sends since the last report. */
export interface Round {
  readonly sends: readonly Send[];
  /** The thread has a turn of its own under way or queued. */
  readonly inTurn: boolean;
  readonly unattended: { readonly rounds: number; readonly sends: number };
}

/** What outlives a server. A send that is still being asked about is proposed again by its call. */
export type StoredRound = Omit<Round, 'inTurn'>;

export const storedRound = ({ sends, unattended }: Round): StoredRound => ({
  sends: sends.filter(({ stage }) => stage !== 'asking'),
  unattended,
});

/** An input of the machine. A send's id is given once, when it is proposed, and is never used for another. */
export type RoundEvent =
  | { readonly type: 'proposed'; readonly id: string; readonly to: string; readonly ask: boolean }
  | { readonly type: 'approved' | 'refused'; readonly id: string }
  | { readonly type: 'replied'; readonly id: string; readonly reply: NarratedReply }
  /** The sub-thread was closed or taken out of the thread, and `reply` stands for whatever it still owed. */
  | { readonly type: 'left'; readonly to: string; readonly reply: Reply }
  | { readonly type: 'turn'; readonly inTurn: boolean }
  | { readonly type: 'user-spoke' }
  | { readonly type: 'ended' };

export type RoundEffect =
  | { readonly type: 'ask' | 'deliver'; readonly id: string }
  | { readonly type: 'report'; readonly sends: readonly AnsweredSend[] };

export interface RoundStep {
  readonly round: Round;
  readonly effect?: RoundEffect;
}

const ATTENDED = { rounds: 0, sends: 0 };

export const NO_ROUND: Round = { sends: [], inTurn: false, unattended: ATTENDED };

export function stepRound(round: Round, event: RoundEvent): RoundStep {
  switch (event.type) {
    case 'proposed':
      return propose(round, event);
    case 'approved':
      return approve(round, event.id);
    case 'refused':
      return reportIfDue(dropUnapproved(round, ({ id }) => id === event.id));
    case 'replied':
      return reportIfDue(answer(round, ({ id }) => id === event.id, event.reply));
    case 'left': {
      const isTheirs = ({ to }: Send): boolean => to === event.to;
      return reportIfDue(answer(dropUnapproved(round, isTheirs), isTheirs, event.reply));
    }
    case 'turn':
      return reportIfDue({ ...round, inTurn: event.inTurn });
    case 'user-spoke':
      return { round: { ...round, unattended: ATTENDED } };
    case 'ended':
      return { round: { ...NO_ROUND, inTurn: round.inTurn } };
  }
}

export const owesReport = (round: Round): boolean => round.sends.some(({ stage }) => stage !== 'asking');

const hasRunUnattended = ({ unattended }: Round): boolean =>
  unattended.rounds >= UNATTENDED_ROUNDS || unattended.sends >= UNATTENDED_SENDS;

function propose(round: Round, { id, to, ask }: SendBase & { readonly ask: boolean }): RoundStep {
  if (round.sends.some((send) => send.id === id)) return { round };
  if (ask || hasRunUnattended(round))
    return { round: { ...round, sends: [...round.sends, { id, to, stage: 'asking' }] }, effect: { type: 'ask', id } };
  const unattended = { ...round.unattended, sends: round.unattended.sends + 1 };
  return {
    round: { ...round, unattended, sends: [...round.sends, { id, to, stage: 'working' }] },
    effect: { type: 'deliver', id },
  };
}

/**
 * Delivers a send that was waiting. An approval is a word from the user. A refusal is not, or Claude could send the
 * same thing again unasked.
 */
function approve(round: Round, id: string): RoundStep {
  const send = round.sends.find((each) => each.id === id);
  if (send?.stage !== 'asking') return { round };
  const sends: readonly Send[] = [...round.sends.filter((each) => each !== send), { ...send, stage: 'working' }];
  return { round: { ...round, sends, unattended: ATTENDED }, effect: { type: 'deliver', id } };
}

const dropUnapproved = (round: Round, matches: (send: Send) => boolean): Round => ({
  ...round,
  sends: round.sends.filter((send) => !(send.stage === 'asking' && matches(send))),
});

const answer = (round: Round, matches: (send: Send) => boolean, reply: NarratedReply): Round => ({
  ...round,
  sends: round.sends.map((send) =>
    send.stage === 'working' && matches(send) ? { ...send, stage: 'answered', reply } : send,
  ),
});

/**
 * Reports once every send is answered. The report starts a turn of the thread's, so the next one waits for that turn to
 * end.
 */
function reportIfDue(round: Round): RoundStep {
  const { sends, inTurn, unattended } = round;
  if (inTurn || sends.length === 0 || !sends.every((send) => send.stage === 'answered')) return { round };
  return {
    round: { sends: [], inTurn: true, unattended: { ...unattended, rounds: unattended.rounds + 1 } },
    effect: { type: 'report', sends },
  };
}
