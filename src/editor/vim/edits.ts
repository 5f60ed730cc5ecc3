// Vim's operators and other edits. Each edit is one step for undo, and leaves the caret where Vim does.
import { type Content, concat, fromText, NO_CONTENT, slice } from '../content.ts';
import { type Editor, moveTo, replace } from '../editor.ts';
import { left, lineEnd, lineStart, right } from '../motions.ts';
import { lineBelow, repeat } from './motions.ts';
import type { Range } from './ranges.ts';
import type { Operator } from './state.ts';
import { firstNonBlank } from './words.ts';

export interface Register {
  readonly content: Content;
  readonly isLines?: boolean;
}

/** The most text that a count makes, since every key wraps the caret’s line again. */
const MAX_REPEAT_LENGTH = 20_000;

const REWRITES: Readonly<Record<Exclude<Operator, 'd' | 'c' | 'y'>, (text: string) => string>> = {
  '>': (text) => text.replace(/^(?=.)/gm, '  '),
  '<': (text) => text.replace(/^( {1,2}|\t)/gm, ''),
  gu: (text) => text.toLowerCase(),
  gU: (text) => text.toUpperCase(),
  'g~': (text) =>
    text.replace(/./gu, (each) => (each === each.toLowerCase() ? each.toUpperCase() : each.toLowerCase())),
};

export function operate(editor: Editor, operator: Operator, { from, to, isLines }: Range): Editor {
  const { text, caret } = editor;
  const start = isLines && lineStart(text, caret) === from ? caret : from;
  if (operator === 'y') return moveTo(editor, start);
  if (operator === 'c' || (operator === 'd' && !isLines)) return moveTo(replace(editor, from, to, NO_CONTENT), from);
  if (operator === 'd') {
    const [cutFrom, cutTo] = to < text.length ? [from, to + 1] : [Math.max(0, from - 1), to];
    return toFirstNonBlank(replace(editor, cutFrom, cutTo, NO_CONTENT), cutFrom);
  }
  if (operator === '>' || operator === '<')
    return toFirstNonBlank(
      rewrite(editor, lineStart(text, from), lineEnd(text, Math.max(from, to - 1)), REWRITES[operator]),
      lineStart(text, from),
    );
  return moveTo(rewrite(editor, from, to, REWRITES[operator]), start);
}

const toFirstNonBlank = (editor: Editor, offset: number): Editor => moveTo(editor, firstNonBlank(editor.text, offset));

/** Changes the text of a range. The change must leave the chips' marks alone. */
function rewrite(editor: Editor, from: number, to: number, change: (text: string) => string): Editor {
  const { text, chips } = slice(editor, from, to);
  return replace(editor, from, to, { text: change(text), chips });
}

export const switchCase = (editor: Editor, count: number): Editor =>
  rewrite(editor, editor.caret, offsetInLine(editor, count), REWRITES['g~']);

export function overwrite(editor: Editor, character: string, count: number): Editor {
  const { text, caret } = editor;
  if (offsetInLine(editor, count - 1) === lineEnd(text, caret)) return editor;
  return stepBack(replace(editor, caret, offsetInLine(editor, count), fromText(character.repeat(count))));
}

const offsetInLine = ({ text, caret }: Editor, count: number): number =>
  Math.min(repeat(right, text, caret, count), lineEnd(text, caret));

export const stepBack = (editor: Editor): Editor =>
  moveTo(editor, Math.max(left(editor.text, editor.caret), lineStart(editor.text, editor.caret)));

export function join(editor: Editor, lines: number): Editor {
  const { text, caret } = editor;
  const [from, last] = [lineStart(text, caret), repeat(lineBelow, text, caret, Math.max(1, lines - 1))];
  if (lineStart(text, last) === from) return editor;
  const to = lineEnd(text, last);
  const joined = rewrite(editor, from, to, (part) => part.split('\n').reduce(joinTwo));
  return moveTo(
    joined,
    from +
      text
        .slice(from, lineStart(text, last) - 1)
        .split('\n')
        .reduce(joinTwo).length,
  );
}

function joinTwo(above: string, below: string): string {
  const rest = below.trimStart();
  return above + (/\S$/.test(above) && /^[^)]/.test(rest) ? ' ' : '') + rest;
}

export function put(editor: Editor, { content, isLines }: Register, isAfter: boolean, count: number): Editor {
  const { text, caret } = editor;
  if (!isLines) {
    const at = isAfter ? offsetInLine(editor, 1) : caret;
    const done = replace(editor, at, at, repeatContent(content, count));
    return content.text.includes('\n') ? moveTo(done, at) : stepBack(done);
  }
  const at = (isAfter ? lineEnd : lineStart)(text, caret);
  const line = isAfter ? concat(fromText('\n'), content) : concat(content, fromText('\n'));
  return toFirstNonBlank(replace(editor, at, at, repeatContent(line, count)), at + Number(isAfter));
}

export function repeatContent(content: Content, count: number): Content {
  const most = Math.max(1, Math.floor(MAX_REPEAT_LENGTH / content.text.length));
  return concat(...Array.from({ length: Math.min(count, most) }, () => content));
}
