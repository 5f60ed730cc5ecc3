// Type-ahead in a question's menu: which choice the keys typed so far name.
import type { Choice } from './question.ts';

/** After this long a key starts a new name, so that `1`, a pause and `2` is not `12`. */
export const SEQUENCE_TIMEOUT_MS = 1000;

/** The characters typed so far towards a row's name. */
export interface KeySequence {
  readonly text: string;
  readonly at: number;
}

export interface KeyMatch {
  readonly sequence: KeySequence;
  /** The row that the characters name, if they name one yet. */
  readonly index?: number;
  /** No other row's key starts with them. */
  readonly isFinal: boolean;
}

/**
 * Follows a key of several characters. A word is followed too, or the `s` of `yes` would press the row `s`.
 * A character that is no part of any row's name has no match.
 */
export function matchKey(
  choices: readonly Pick<Choice, 'key' | 'word'>[],
  before: KeySequence | undefined,
  key: KeySequence,
): KeyMatch | undefined {
  const longer = before && key.at - before.at < SEQUENCE_TIMEOUT_MS ? before.text + key.text : key.text;
  const text = [longer, key.text].find((start) =>
    choices.some((choice) => choice.key.startsWith(start) || choice.word?.startsWith(start)),
  );
  if (text === undefined) return undefined;
  const byKey = choices.findIndex((choice) => choice.key === text);
  const index = byKey === -1 ? choices.findIndex((choice) => choice.word === text) : byKey;
  return {
    sequence: { text, at: key.at },
    index: index === -1 ? undefined : index,
    isFinal: !choices.some((choice) => choice.key !== text && choice.key.startsWith(text)),
  };
}
