// The state machine of a session's gate: armed in a turn, shown when that ends, then answered.
import { answerWord } from '../question/answer.ts';
import type { Choice, Question } from '../question/question.ts';
import { oneLine } from '../text/format.ts';
import { choiceOf, type Gate, isSameGate } from './gate.ts';

/** A gate that is, or was, on the band. */
export interface ShownGate {
  readonly gate: Gate;
  readonly at: number;
  /** The key of the row whose answer is sent when Claude finishes. */
  readonly held?: string;
  /** An answer or a message that was not sent, because it was not meant for this gate. */
  readonly dropped?: string;
  /** Where the conversation ended when the last turn did. */
  readonly stamp?: string;
}

/** What the server and all of its clients agree on. */
export interface GateState {
  readonly up?: ShownGate;
  /** What the running turn has printed, to be drawn when it ends. */
  readonly armed?: Gate;
  /** A message that was not sent because of the armed gate, which says so once it is drawn. */
  readonly dropped?: string;
  /** The gate that the running turn answers. */
  readonly answered?: ShownGate;
  /** How many tools may have run since that answer. */
  readonly calls?: number;
}

export type GateEvent =
  | { readonly type: 'armed' | 'restored'; readonly gate: Gate }
  | { readonly type: 'held'; readonly key: string }
  | { readonly type: 'dropped'; readonly text: string }
  | { readonly type: 'stamped'; readonly stamp: string }
  | { readonly type: 'released' | 'answered' | 'turn-ended' | 'interrupted' | 'cleared' }
  /** A call counts as run unless it is refused, or interrupted while it waits for permission. */
  | { readonly type: 'tool-called' | 'tool-refused' }
  /** The process ended in mid-turn. */
  | { readonly type: 'cut-off' };

export const NO_GATE: GateState = {};

export function stepGate(state: GateState, event: GateEvent, at: number): GateState {
  const { up, calls = 0 } = state;
  switch (event.type) {
    case 'armed':
      return { ...state, armed: event.gate };
    case 'restored':
      return { up: { gate: event.gate, at } };
    case 'held':
      return patchShown(state, { held: event.key, dropped: undefined });
    case 'released':
      return patchShown(state, { held: undefined });
    case 'dropped':
      return newGate(state) ? { ...state, dropped: event.text } : patchShown(state, { dropped: event.text });
    case 'stamped':
      return patchShown(state, { stamp: event.stamp });
    case 'answered':
      return up ? { armed: newGate(state), answered: { gate: up.gate, at: up.at } } : state;
    case 'tool-called':
      return { ...state, calls: calls + 1 };
    case 'tool-refused':
      return { ...state, calls: Math.max(0, calls - 1) };
    case 'turn-ended':
      return endTurn(state, at);
    case 'interrupted':
      return interrupt(state);
    case 'cut-off':
      return interrupt({ ...state, answered: undefined });
    case 'cleared':
      return NO_GATE;
  }
}

const patchShown = (state: GateState, patch: Partial<ShownGate>): GateState =>
  state.up ? { ...state, up: { ...state.up, ...patch } } : state;

function endTurn(state: GateState, at: number): GateState {
  const gate = newGate(state);
  const held = heldChoice(state);
  if (gate) return { up: { gate, at, dropped: held ? answerWord(held) : state.dropped } };
  return patchShown({ up: state.up }, { stamp: undefined });
}

function interrupt(state: GateState): GateState {
  if (returningGate(state)) return { up: state.answered };
  // Claude now waits at the other gate's stop, where an answer to this one would be misread.
  if (newGate(state)) return NO_GATE;
  return patchShown({ up: state.up }, { held: undefined, stamp: undefined });
}

/** The gate that Esc brings back. Nothing tells a tool that read from one that wrote, so any tool ends that. */
export const returningGate = ({ answered, calls }: GateState): ShownGate | undefined => (calls ? undefined : answered);

const newGate = ({ up, armed }: GateState): Gate | undefined =>
  armed && !(up && isSameGate(up.gate, armed)) ? armed : undefined;

/**
 * Whether Claude would read a message as the answer to a gate that its sender has not seen. `seenGate` is the id of the
 * one on the sender's screen, or null for none. A script has no screen, and means the gate that is up.
 */
export function hasUnseenGate(state: GateState, seenGate: string | null | undefined): boolean {
  if (newGate(state)) return true;
  return state.up !== undefined && seenGate !== undefined && seenGate !== gateQuestion(state)?.id;
}

/** The row to send as soon as Claude is free. */
export const heldChoice = ({ up }: GateState): Choice | undefined => up && choiceOf(up.gate, up.held);

export function gateQuestion({ up }: GateState): Question | undefined {
  if (!up) return undefined;
  const { step } = up.gate;
  return { id: `gate-${up.at}`, kind: 'gate', askedAt: up.at, summary: `asks: ${oneLine(step.title)}`, steps: [step] };
}

/**
 * The rows that are picked and held. A pick stays on the screen that made it, so that it never lands in a composer
 * where someone else is typing. It outlasts a hold, which is how an answer that Esc releases is picked again.
 */
export interface Selection {
  readonly picked?: string;
  readonly held?: string;
}

/** What pressing a row does. A pick releases any held answer. An answer is sent, or held while Claude works. */
export function pressRow({ picked, held }: Selection, key: string): 'pick' | 'answer' {
  return held === undefined && picked === key ? 'answer' : 'pick';
}

/** The row whose answer belongs in the composer. */
export const offeredKey = ({ picked, held }: Selection): string | undefined =>
  held === undefined ? picked : undefined;
