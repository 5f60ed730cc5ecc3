// Finding gates in a command's output, and taking them out of what Claude reads.

import * as z from 'zod';
import { oneLine } from '../text/format.ts';
import type { Gate } from './gate.ts';

const SECTION = '=== ';
const GATE_HEADER = '=== GATE (';
const MENU_HEADER = '=== MENU';
/** The header and the JSON. */
const GATE_LINES = 2;

interface GateMatch {
  readonly gate: Gate;
  /** The line of its header. */
  readonly start: number;
}

/**
 * Takes the first gate out of a command's output, and puts a note to stop and wait where its menu was. Any later gate
 * keeps its text menu. Output without a well-formed gate gives nothing.
 */
export function extractGate(stdout: string): { readonly gate: Gate; readonly stdout: string } | undefined {
  const lines = splitLines(stdout);
  const [first] = findGates(lines);
  if (!first) return undefined;
  const next = lines.findIndex((line, index) => index > first.start + GATE_LINES && line.startsWith(SECTION));
  const before = lines.slice(0, first.start).join('');
  const after = next === -1 ? '' : lines.slice(next).join('');
  return { gate: first.gate, stdout: before + stopNote(first.gate) + (stripGates(after) ?? after) };
}

/** Removes the data of every gate and leaves the text menus, for a reader that has no band. */
export function stripGates(stdout: string): string | undefined {
  const lines = splitLines(stdout);
  const data = new Set(findGates(lines).flatMap(({ start }) => [start, start + 1]));
  return data.size > 0 ? lines.filter((_, index) => !data.has(index)).join('') : undefined;
}

/** Splits into lines that keep their ends, so whatever is not cut stays as it was, CRLF included. */
const splitLines = (text: string): string[] => text.split(/(?<=\n)/);

const findGates = (lines: readonly string[]): GateMatch[] =>
  lines.flatMap((line, start) => {
    const isFramed = line.startsWith(GATE_HEADER) && lines[start + GATE_LINES]?.startsWith(MENU_HEADER);
    const gate = isFramed && parseGate(lines[start + 1] ?? '');
    return gate ? [{ gate, start }] : [];
  });

const stopNote = ({ name }: Gate): string =>
  `${MENU_HEADER}: ${oneLine(name)} (drawn above the prompt — do NOT emit it; stop and wait) ===\n` +
  "The user's answer comes as the next message.\n";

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
