// What a gate is. Its parser is in `extract.ts`, which keeps zod out of the UI's launch.
import type { Choice, Step, TypedRow } from '../question/question.ts';

/** A question with a menu, which a command printed for the user to answer. */
export interface Gate {
  readonly name: string;
  /** The JSON as it was printed. It tells two gates apart, and other programs get it back with all of its fields. */
  readonly json: string;
  readonly step: Step & { readonly typed: readonly TypedRow[] };
}

export const isSameGate = (one: Gate, other: Gate): boolean => one.json === other.json;

export const choiceOf = (gate: Gate, key: string | undefined): Choice | undefined =>
  gate.step.choices.find((choice) => choice.key === key);
