// Vim's words: classes of characters, and the motions over them.
import { CHIP_MARK } from '../content.ts';
import { left, lineEnd, lineStart, type Motion, right } from '../motions.ts';

/** The class of the character at an offset. A word is a run of one class. */
export type KindAt = (text: string, offset: number) => 'edge' | 'blank' | 'word' | 'sign' | 'chip';

/** For `W`, `B` and `E`, whose words only blanks end. */
const bigKindAt: KindAt = (text, offset) => {
  const character = text[offset] ?? '\n';
  return character === '\n' ? 'edge' : /\s/.test(character) ? 'blank' : 'word';
};

const smallKindAt: KindAt = (text, offset) => {
  if (text[offset] === CHIP_MARK) return 'chip';
  const kind = bigKindAt(text, offset);
  return kind === 'word' && !/^[\p{L}\p{N}_]/u.test(text.slice(offset, offset + 2)) ? 'sign' : kind;
};

export const kindFor = (key: string): KindAt => (/[WBE]$/.test(key) ? bigKindAt : smallKindAt);

export const isSpace = (text: string, offset: number): boolean => bigKindAt(text, offset) !== 'word';

export const isEmptyLine = (text: string, offset: number): boolean =>
  bigKindAt(text, offset) === 'edge' && bigKindAt(text, offset - 1) === 'edge';

export const firstNonBlank: Motion = (text, offset) => {
  const start = lineStart(text, offset);
  return start + text.slice(start, lineEnd(text, offset)).search(/\S|$/);
};

export function runStart(text: string, offset: number, kindAt: KindAt): number {
  const kind = kindAt(text, offset);
  let at = offset;
  while (kind !== 'edge' && at > 0 && kindAt(text, left(text, at)) === kind) at = left(text, at);
  return at;
}

/** Just after the run. */
export function runEnd(text: string, offset: number, kindAt: KindAt): number {
  const kind = kindAt(text, offset);
  let at = offset;
  while (kind !== 'edge' && kindAt(text, at) === kind) at = right(text, at);
  return at;
}

/** The start of the next word. An empty line counts as a word. */
export function nextWord(text: string, offset: number, kindAt: KindAt): number {
  let at = Math.max(runEnd(text, offset, kindAt), right(text, offset));
  while (at < text.length && isSpace(text, at) && !isEmptyLine(text, at)) at++;
  return at;
}

export function nextWordEnd(text: string, offset: number, kindAt: KindAt): number {
  let at = right(text, offset);
  while (at < text.length && isSpace(text, at)) at++;
  return at < text.length ? left(text, runEnd(text, at, kindAt)) : at;
}

export const previousWord = (text: string, offset: number, kindAt: KindAt): number =>
  runStart(text, backOverSpace(text, offset), kindAt);

export const previousWordEnd = (text: string, offset: number, kindAt: KindAt): number =>
  backOverSpace(text, runStart(text, offset, kindAt));

function backOverSpace(text: string, offset: number): number {
  let at = left(text, offset);
  while (at > 0 && isSpace(text, at) && !isEmptyLine(text, at)) at = left(text, at);
  return at;
}
