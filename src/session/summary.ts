// A session's summary and status, derived from its state.
import { gateQuestion } from '../gate/machine.ts';
import type { Question } from '../question/question.ts';
import { pillOf } from '../workflow/labels.ts';
import type { Pill } from '../workflow/types.ts';
import { CUT_OFF, type CutOff } from './cut-off.ts';
import { isInFlight, isWork } from './items.ts';
import type { ChangeSize, SessionInfo, SessionState } from './state.ts';
import { isInTurn } from './turn.ts';

export type Status = 'working' | 'waiting' | 'idle' | 'failed';

/** What every client knows of every session, whether it shows that session or not. */
export interface Summary {
  readonly info: SessionInfo;
  readonly status: Status;
  readonly failure: string | null;
  readonly cutOff: Pick<CutOff, 'at' | 'doing'> | null;
  /** Oldest first, with the gate last. */
  readonly questions: readonly Question[];
  readonly pills: readonly Pill[];
  readonly finishedAt: number | null;
  readonly isSilent: boolean;
  readonly change: ChangeSize | null;
  readonly credential: string | null;
}

export function summarize(state: SessionState): Summary {
  const gate = gateQuestion(state.gate);
  return {
    info: state.info,
    status: statusOf(state),
    failure: state.failure ?? (state.cutOff ? CUT_OFF : null),
    cutOff: state.cutOff ? { at: state.cutOff.at, doing: state.cutOff.doing } : null,
    questions: gate ? [...state.questions, gate] : state.questions,
    pills: state.items.flatMap((item) =>
      item.kind === 'tool' && isInFlight(item.run) ? [pillOf(item.id, item.page, item.run)] : [],
    ),
    finishedAt: state.finishedAt ?? null,
    isSilent: state.isSilent === true,
    change: state.change ?? null,
    credential: state.meters.credential ?? null,
  };
}

/** The status, by rank: a prompt whatever else runs, a gate between turns, any work, then how the last turn went. */
export function statusOf(state: SessionState): Status {
  const inTurn = isInTurn(state);
  if (state.questions.length > 0) return 'waiting';
  if (!inTurn && gateQuestion(state.gate)) return 'waiting';
  if (inTurn || state.busy || state.awaitingReport || state.shellCommand || state.items.some(isWork)) return 'working';
  return state.failure === undefined && !state.cutOff ? 'idle' : 'failed';
}

/** Whether ending its process now would cut anything short. */
export const hasWorkToLose = (state: SessionState): boolean =>
  statusOf(state) === 'working' ||
  state.busy ||
  state.shellCommand !== undefined ||
  state.items.some(isWork) ||
  state.questions.length > 0 ||
  state.pending.background > 0 ||
  state.pending.schedules > 0;
