import type { Question } from '../question/question.ts';

export interface GateState {
  readonly question?: Question;
}
export type GateEvent = GateState;
export const NO_GATE: GateState = {};
export const stepGate = (_state: GateState, event: GateEvent, _at: number): GateState => event;
export const gateQuestion = (state: GateState): Question | undefined => state.question;
