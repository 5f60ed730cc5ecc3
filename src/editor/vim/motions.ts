// Vim's motions: where each one takes the caret.
import type { Draft } from '../editor.ts';
import { left, lineEnd, lineStart, type Motion, right } from '../motions.ts';
import { firstNonBlank, isEmptyLine, kindFor, nextWord, nextWordEnd, previousWord, previousWordEnd } from './words.ts';

export interface Target {
  readonly to: number;
  /** What an operator takes beyond the text between the caret and `to`: the later character, or the lines whole. */
  readonly takes?: 'character' | 'lines';
}

export const BRACKETS = '()[]{}';
const WORD_MOTIONS = { w: nextWord, e: nextWordEnd, b: previousWord, ge: previousWordEnd };

/** Where a motion goes. Nothing if it is no motion, or has nowhere to go. */
export function targetOf({ text, caret }: Draft, keys: string, count: number | undefined): Target | undefined {
  const times = count ?? 1;
  const go = (motion: Motion, steps = times, from = caret): number => repeat(motion, text, from, steps);
  const line = (to: number): Target => ({ to: firstNonBlank(text, to), takes: 'lines' });
  const otherLine = (to: number): Target | undefined =>
    lineStart(text, to) === lineStart(text, caret) ? undefined : line(to);
  if (/^g?[eE]$|^[wWbB]$/.test(keys)) {
    const motion = WORD_MOTIONS[keys.toLowerCase() as keyof typeof WORD_MOTIONS];
    const to = go((_, offset) => motion(text, offset, kindFor(keys)));
    return to === caret ? undefined : { to, takes: /e/i.test(keys) ? 'character' : undefined };
  }
  switch (keys) {
    case 'h':
      return { to: Math.max(go(left), lineStart(text, caret)) };
    case 'l':
      return { to: Math.min(go(right), lineEnd(text, caret)) };
    case '0':
      return { to: lineStart(text, caret) };
    case '^':
      return { to: firstNonBlank(text, caret) };
    case '$':
      return { to: lineEnd(text, go(lineBelow, times - 1)) };
    case '_':
      return line(go(lineBelow, times - 1));
    case 'j':
    case '+':
      return otherLine(go(lineBelow));
    case 'k':
    case '-':
      return otherLine(go(lineAbove));
    case 'gg':
    case 'G':
      return line(keys === 'G' && !count ? text.length : go(lineBelow, times - 1, 0));
    case '}':
      return { to: go(paragraphEnd) };
    case '{':
      return { to: go(paragraphStart) };
    case '%':
      return matchingBracket(text, caret);
    default:
      return undefined;
  }
}

export function repeat(motion: Motion, text: string, from: number, times: number): number {
  let [at, before] = [from, -1];
  for (let step = 0; step < times && at !== before; step++) [at, before] = [motion(text, at), at];
  return at;
}

export const lineBelow: Motion = (text, offset) => Math.min(lineEnd(text, offset) + 1, text.length);
const lineAbove: Motion = (text, offset) => Math.max(lineStart(text, offset) - 1, 0);

const paragraphEnd: Motion = (text, offset) => {
  let at = offset;
  while (at < text.length && isEmptyLine(text, at)) at++;
  while (at < text.length && !isEmptyLine(text, at)) at++;
  return at;
};

const paragraphStart: Motion = (text, offset) => {
  let at = offset;
  while (at > 0 && isEmptyLine(text, at)) at--;
  while (at > 0 && !isEmptyLine(text, at)) at--;
  return at;
};

/** `f`, `F`, `t` or `T` with its character. A repeated `t` gets past the character that it stopped at. */
export function findTarget({ text, caret }: Draft, keys: string, count = 1, isRepeat = false): Target | undefined {
  const [isForward, stopsShort] = [/^[ft]/.test(keys), /^t/i.test(keys)];
  const [step, back] = isForward ? [right, left] : [left, right];
  const edge = (isForward ? lineEnd : lineStart)(text, caret);
  let at = stopsShort && isRepeat && count === 1 && caret !== edge ? step(text, caret) : caret;
  for (let found = 0; found < count; found += Number(text.startsWith(keys.slice(1), at))) {
    if (at === edge) return undefined;
    at = step(text, at);
  }
  return { to: stopsShort ? back(text, at) : at, takes: isForward ? 'character' : undefined };
}

function matchingBracket(text: string, caret: number): Target | undefined {
  const ahead = text.slice(caret, lineEnd(text, caret)).search(/[()[\]{}]/);
  if (ahead === -1) return undefined;
  const index = BRACKETS.indexOf(text.charAt(caret + ahead));
  const pair = BRACKETS.slice(index - (index % 2));
  const to = unmatched(text, caret + ahead, pair, index % 2 === 0 ? 1 : -1);
  return to === undefined ? undefined : { to, takes: 'character' };
}

/** The next bracket of a pair that closes, or the one before that opens, what an offset stands in. */
export function unmatched(text: string, offset: number, pair: string, direction: 1 | -1): number | undefined {
  let depth = 0;
  for (let at = offset + direction; at >= 0 && at < text.length; at += direction) {
    depth += text[at] === pair[0] ? direction : text[at] === pair[1] ? -direction : 0;
    if (depth < 0) return at;
  }
  return undefined;
}
