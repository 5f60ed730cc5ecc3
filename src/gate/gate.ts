// A gate, and the parser of the JSON that a command prints for one.
import * as z from 'zod';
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

/** The longest gate, since one travels in every summary and checkpoint. A larger one is left as the text menu. */
export const MAX_GATE_LENGTH = 256 * 1024;

const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined);

const flag = z
  .boolean()
  .nullish()
  .transform((set) => set || undefined);

const option = z.object({
  key: z.string().regex(/^\S+$/),
  word: optionalText,
  head: z.string(),
  tail: optionalText,
  cue: optionalText,
  holder: optionalText,
  detail: optionalText,
  struck: flag,
  recommended: flag,
});

const typedRow = z.object({ label: z.string(), description: z.string(), detail: optionalText });

const gateSchema = z.object({
  // The engine's plugin keeps a gate without its name.
  gate: z.string().default('menu'),
  question: z.string(),
  statement: optionalText,
  options: z.array(option).refine((options) => new Set(options.map(({ key }) => key)).size === options.length),
  typed: z.array(typedRow).nullish(),
});

/** Reads a gate's line of JSON. A malformed one, or one with no row to answer it by, gives nothing. */
export function parseGate(line: string): Gate | undefined {
  if (line.length > MAX_GATE_LENGTH) return undefined;
  try {
    const value: unknown = JSON.parse(line);
    const { gate, question, statement, options, typed } = gateSchema.parse(value);
    const step = { title: question, statement, choices: options, typed: typed ?? [] };
    return options.length + step.typed.length > 0 ? { name: gate, json: JSON.stringify(value), step } : undefined;
  } catch {
    return undefined;
  }
}
