// Caret motions by grapheme, word and line.
import { graphemes } from '../screen/measure.ts';
import { CHIP_MARK } from './content.ts';

/** Where the caret would go from an offset. */
export type Motion = (text: string, offset: number) => number;

/** How much text a step reads: longer than any real grapheme, and a whole number of flags. */
const GRAPHEME_WINDOW = 64;
const isWord = (grapheme: string): boolean => /^[\p{L}\p{N}]/u.test(grapheme);
const isNotBlank = (grapheme: string): boolean => /^\S/.test(grapheme);

export const lineStart: Motion = (text, offset) => (offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1);

export const lineEnd: Motion = (text, offset) => {
  const newline = text.indexOf('\n', offset);
  return newline === -1 ? text.length : newline;
};

export const left: Motion = (text, offset) => {
  const before = text.slice(Math.max(0, offset - GRAPHEME_WINDOW), offset);
  return offset - (graphemes(before).at(-1)?.length ?? 0);
};

export const right: Motion = (text, offset) =>
  offset + (graphemes(text.slice(offset, offset + GRAPHEME_WINDOW))[0]?.length ?? 0);

export const wordLeft = overWord(left, isWord);
export const wordRight = overWord(right, isWord);
/** Readline's other kind of word, which only blanks end: a whole path or flag. */
export const blankLeft = overWord(left, isNotBlank);

/** Passes what separates words and then one word. A chip is a word by itself. */
function overWord(step: Motion, belongs: (grapheme: string) => boolean): Motion {
  return (text, start) => {
    let offset = start;
    let inWord = false;
    for (let next = step(text, offset); next !== offset; next = step(text, offset)) {
      const passed = text.slice(Math.min(offset, next), Math.max(offset, next));
      if (passed.includes(CHIP_MARK)) return inWord ? offset : next;
      if (inWord && !belongs(passed)) break;
      inWord = belongs(passed);
      offset = next;
    }
    return offset;
  };
}
