// The ranges that Vim's operators work on, from motions and text objects.
import type { Draft } from '../editor.ts';
import { left, lineEnd, lineStart, type Motion, right } from '../motions.ts';
import { BRACKETS, repeat, type Target, unmatched } from './motions.ts';
import type { Command } from './state.ts';
import {
  firstNonBlank,
  isEmptyLine,
  isSpace,
  type KindAt,
  kindFor,
  nextWord,
  nextWordEnd,
  runEnd,
  runStart,
} from './words.ts';

/** What an operator works on. Whole lines are given without the line end after the last. */
export interface Range {
  readonly from: number;
  readonly to: number;
  readonly isLines?: boolean;
}

const PAIRS = `${BRACKETS}<>`;
const PAIR_NAMES: Readonly<Record<string, string>> = { b: '(', B: '{' };

export function rangeTo(text: string, caret: number, { to: end, takes }: Target): Range {
  const [from, to] = [Math.min(caret, end), Math.max(caret, end)];
  if (takes === 'lines') return wholeLines(text, from, to);
  if (takes === 'character') return { from, to: right(text, to) };
  if (from === to || to !== lineStart(text, to)) return { from, to };
  // As in Vim, a motion to the very start of a line leaves that line where it is.
  return from <= firstNonBlank(text, from) ? wholeLines(text, from, to - 1) : { from, to: to - 1 };
}

const wholeLines = (text: string, from: number, to: number): Range => ({
  from: lineStart(text, from),
  to: lineEnd(text, to),
  isLines: true,
});

/**
 * The range of `w` after an operator. It stops at the end of its last word’s line, and `cw` leaves the blank after that
 * word.
 */
export function wordsRange({ text, caret }: Draft, { operator, keys, count = 1 }: Command): Range {
  const kindAt = kindFor(keys);
  if (operator === 'c' && !isSpace(text, caret)) {
    const firstEnd = left(text, runEnd(text, caret, kindAt));
    return {
      from: caret,
      to: right(
        text,
        repeat((_, at) => nextWordEnd(text, at, kindAt), text, firstEnd, count - 1),
      ),
    };
  }
  const last = repeat((_, at) => nextWord(text, at, kindAt), text, caret, count - 1);
  if (isEmptyLine(text, last)) return rangeTo(text, caret, { to: right(text, last) });
  return { from: caret, to: Math.min(nextWord(text, last, kindAt), lineEnd(text, last)) };
}

/** A text object, such as `iw` or `a(`. */
export function objectRange({ text, caret }: Draft, { keys, count = 1 }: Command): Range | undefined {
  const [isAround, name] = [keys.startsWith('a'), keys.slice(1)];
  if (/^w$/i.test(name)) return wordObject(text, caret, isAround, count, kindFor(name));
  if (/^["'`]$/.test(name)) return quoteObject(text, caret, isAround, name);
  if (name === 'p') return paragraphObject(text, caret, isAround);
  const index = PAIRS.indexOf(PAIR_NAMES[name] ?? name);
  return index === -1 ? undefined : bracketObject(text, caret, isAround, count, PAIRS.slice(index - (index % 2)));
}

function wordObject(text: string, caret: number, isAround: boolean, count: number, kindAt: KindAt): Range {
  const run: Motion = (_, at) => runEnd(text, at, kindAt);
  const word: Motion = (_, at) => run(text, isSpace(text, at) ? run(text, at) : at);
  const range = { from: runStart(text, caret, kindAt), to: repeat(isAround ? word : run, text, caret, count) };
  return isAround && !isSpace(text, caret) ? withBlanks(text, range) : range;
}

function quoteObject(text: string, caret: number, isAround: boolean, quote: string): Range | undefined {
  const start = lineStart(text, caret);
  const line = text.slice(start, lineEnd(text, caret));
  const quotes = [...line.matchAll(/\\.|["'`]/g)]
    .filter(([found]) => found === quote)
    .map(({ index }) => start + index);
  const next = quotes.findIndex((at) => at >= caret);
  // On a quote, counting from the line's start tells which end it is. An apostrophe can't mislead from between two.
  const first = quotes[next] === caret ? next - (next % 2) : Math.max(next - 1, 0);
  const [open, close] = quotes.slice(first);
  if (next === -1 || open === undefined || close === undefined) return undefined;
  return isAround ? withBlanks(text, { from: open, to: close + 1 }) : { from: open + 1, to: close };
}

/** With the blanks after it, or else with those before it unless they are the line's indent. */
function withBlanks(text: string, { from, to }: Range): Range {
  const kindAt = kindFor('W');
  if (kindAt(text, to) === 'blank') return { from, to: runEnd(text, to, kindAt) };
  const hasBlanksBefore = from > firstNonBlank(text, from) && kindAt(text, from - 1) === 'blank';
  return { from: hasBlanksBefore ? runStart(text, from - 1, kindAt) : from, to };
}

function bracketObject(text: string, caret: number, isAround: boolean, count: number, pair: string): Range | undefined {
  const outward = (from: number): number => unmatched(text, from, pair, -1) ?? -1;
  const innermost = text[caret] === pair[0] ? caret : outward(caret);
  const open =
    innermost === -1 ? text.indexOf(pair.charAt(0), caret) : repeat((_, at) => outward(at), text, innermost, count - 1);
  const close = open === -1 ? undefined : unmatched(text, open, pair, 1);
  if (close === undefined) return undefined;
  if (isAround) return { from: open, to: close + 1 };
  const from = open + (text[open + 1] === '\n' ? 2 : 1);
  const to = firstNonBlank(text, close) === close ? lineStart(text, close) : close;
  return rangeTo(text, from, { to });
}

function paragraphObject(text: string, caret: number, isAround: boolean): Range {
  const grow = ({ from, to }: Range, direction: 1 | -1, overEmpty: boolean): Range => {
    for (let range = wholeLines(text, from, to); ; ) {
      const next = direction === 1 ? range.to + 1 : range.from - 1;
      if (next < 0 || next > text.length || isEmptyLine(text, next) !== overEmpty) return range;
      range = wholeLines(text, Math.min(range.from, next), Math.max(range.to, next));
    }
  };
  const isEmpty = isEmptyLine(text, caret);
  const inner = grow(grow({ from: caret, to: caret }, -1, isEmpty), 1, isEmpty);
  return isAround ? grow(inner, inner.to < text.length ? 1 : -1, !isEmpty) : inner;
}
