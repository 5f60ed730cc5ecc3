// Markdown's code blocks.
import type { Row } from '../../rows.ts';
import { highlight, loadedLanguages } from '../highlight.ts';
import { Recent } from '../recent.ts';
import { DIM, decoration } from '../spans.ts';
import { wrapSpans } from '../wrap.ts';

const GUTTER = [decoration('▏ ', DIM)];
const PREFIXES = { first: GUTTER, rest: GUTTER, wrapped: [decoration('▏ ↪ ', DIM)] };

/** The rows of the whole lines of each code block that may be streaming on a screen. */
const finishedLines = new Recent<string, readonly Row[]>(8);

export const languageOf = (info: string): string => info.split(/[\s,:{]/, 1)[0] ?? '';

export const codeLabel = (info: string, width: number): Row[] =>
  info ? wrapSpans([decoration(info, { dim: true, italic: true })], width, PREFIXES) : [];

export const codeRows = (code: string, info: string, width: number): Row[] =>
  wrapSpans(highlight(code, languageOf(info)), width, PREFIXES);

/** For code that is still arriving: its whole lines are coloured again only when there is one more of them. */
export function openCodeRows(code: string, info: string, width: number): Row[] {
  const end = code.lastIndexOf('\n');
  if (end === -1) return codeRows(code, info, width);
  const lines = code.slice(0, end);
  const key = `${width} ${loadedLanguages()} ${info}\n${lines}`;
  return [...finishedLines.get(key, () => codeRows(lines, info, width)), ...codeRows(code.slice(end + 1), info, width)];
}
