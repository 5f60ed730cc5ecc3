import type { Token } from 'marked';
import { languageOf } from './code.ts';
import { asMarkedTokens, lex } from './lex.ts';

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
