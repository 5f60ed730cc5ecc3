// Markdown's code blocks: drawing them, and finding them for a copy.

import type { Token } from 'marked';
import type { Row } from '../../rows.ts';
import { highlight, loadedLanguages } from '../highlight.ts';
import { LruCache } from '../lru-cache.ts';
import { DIM, decoration } from '../spans.ts';
import { wrapSpans } from '../wrap.ts';
import { asMarkedTokens, lex } from './lex.ts';

const GUTTER = [decoration('▏ ', DIM)];
const PREFIXES = { first: GUTTER, rest: GUTTER, wrapped: [decoration('▏ ↪ ', DIM)] };

/** The rows of the whole lines of each code block that may be streaming on a screen. */
const finishedLines = new LruCache<string, readonly Row[]>(8);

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

export interface CodeBlock {
  readonly kind: 'code';
  readonly text: string;
  readonly language: string;
}

/** Every code block of a text, those in lists and quotes too, without its fence or indent. */
export const codeBlocks = (markdown: string): CodeBlock[] => blocksIn(lex(markdown));

const blocksIn = (tokens: readonly Token[]): CodeBlock[] =>
  asMarkedTokens(tokens).flatMap((token): CodeBlock[] => {
    if (token.type === 'code') return [{ kind: 'code', text: token.text, language: languageOf(token.lang ?? '') }];
    if (token.type === 'list') return token.items.flatMap((item) => blocksIn(item.tokens));
    return token.type === 'blockquote' ? blocksIn(token.tokens) : [];
  });
