// Markdown's inline styles and links.
import type { MarkedToken, Token, Tokens } from 'marked';
import { printable } from '../../../text/printable.ts';
import type { Span, Style } from '../../rows.ts';
import { CODE, label, spansText } from '../spans.ts';
import { asMarkedTokens } from './lex.ts';

const WEB_ADDRESS = /^(?:https?:\/\/|mailto:)[!-~]+$/i;

export const inlineSpans = (tokens: readonly Token[], style?: Style): Span[] =>
  asMarkedTokens(tokens).flatMap((token) => tokenSpans(token, style));

function tokenSpans(token: MarkedToken, style: Style | undefined): Span[] {
  switch (token.type) {
    case 'strong':
      return inlineSpans(token.tokens, { ...style, bold: true });
    case 'em':
      return inlineSpans(token.tokens, { ...style, italic: true });
    case 'del':
      // A single tilde nearly always means "about" or a home folder.
      return token.raw.startsWith('~~')
        ? inlineSpans(token.tokens, { ...style, strike: true })
        : [{ text: '~', style }, ...inlineSpans(token.tokens, style), { text: '~', style }];
    case 'codespan':
      return [{ text: token.text, style: { ...style, ...CODE } }];
    case 'link':
    case 'image':
      return linkSpans(token, style);
    case 'br':
      return [{ text: '\n' }];
    case 'escape':
      return [{ text: token.text, style }];
    case 'text':
      // Entities stay as they were written: a decoded one could be a control code.
      return token.tokens ? inlineSpans(token.tokens, style) : [{ text: token.raw, style }];
    default:
      return [{ text: token.raw, style }];
  }
}

/** A link's text, then its address, so that it always shows where it leads. */
function linkSpans({ href, title, tokens, raw }: Tokens.Link | Tokens.Image, style: Style | undefined): Span[] {
  const link = WEB_ADDRESS.test(href) ? href : undefined;
  const words = inlineSpans(tokens, { ...style, underline: true, link });
  const isBare = !/^!?\[/.test(raw) || (spansText(words) === href && !title);
  if (isBare) return words;
  const dimmed = (text: string): Span => ({ text: printable(text), style: { ...style, dim: true } });
  // A title may have been written in other quotes than these.
  const quoted = title ? [label(dimmed(' "')), dimmed(title), label(dimmed('"'))] : [];
  return [...words, dimmed(` (${href}`), ...quoted, dimmed(')')];
}
