// Markdown's blocks: headings, paragraphs, quotes and lists.
import type { MarkedToken, Token, Tokens } from 'marked';
import { BLANK_ROW, type Row, type Style } from '../../rows.ts';
import { indent } from '../chunk.ts';
import { DIM, decoration } from '../spans.ts';
import { wrapSpans, wrapText } from '../wrap.ts';
import { codeLabel, codeRows } from './code.ts';
import { inlineSpans } from './inline.ts';
import { asMarkedTokens } from './lex.ts';
import { tableRows } from './table.ts';

const QUOTE_BAR = [decoration('│ ', DIM)];

/** Lays out blocks. They stand apart where their source has a blank line, so nothing above moves as more arrives. */
export function blockRows(tokens: readonly Token[], width: number, style?: Style): Row[] {
  const rows: Row[] = [];
  let gap = false;
  for (const token of asMarkedTokens(tokens)) {
    if (token.type === 'checkbox') continue;
    if (token.type !== 'space')
      rows.push(...(gap && rows.length > 0 ? [BLANK_ROW] : []), ...tokenRows(token, width, style));
    gap = token.type === 'space' || endsInBlankLine(token);
  }
  return rows;
}

const endsInBlankLine = ({ raw }: Token): boolean => raw.endsWith('\n\n');

function tokenRows(token: MarkedToken, width: number, style: Style | undefined): Row[] {
  switch (token.type) {
    case 'heading':
      return wrapSpans(inlineSpans(token.tokens, headingStyle(token.depth)), width);
    case 'paragraph':
    case 'text':
      return wrapSpans(inlineSpans(withoutCheckbox(token.tokens ?? [token]), style), width);
    case 'code':
      return [...codeLabel(token.lang ?? '', width), ...codeRows(token.text, token.lang ?? '', width)];
    case 'blockquote':
      return indent((room) => atLeastOne(blockRows(token.tokens, room, { ...style, italic: true })), width, QUOTE_BAR);
    case 'list':
      return token.items.flatMap((item) => listItemRows(item, item === token.items.at(-1), width, style));
    case 'table':
      return tableRows(token, width);
    case 'hr':
      return [{ spans: [decoration('─'.repeat(Math.max(1, width)), DIM)] }];
    default:
      return wrapText(token.raw.trimEnd(), width, style);
  }
}

const headingStyle = (depth: number): Style => ({ bold: true, underline: depth === 1, italic: depth > 3 });

const withoutCheckbox = (tokens: readonly Token[]): Token[] => tokens.filter(({ type }) => type !== 'checkbox');

const atLeastOne = (rows: Row[]): Row[] => (rows.length > 0 ? rows : [BLANK_ROW]);

function listItemRows(item: Tokens.ListItem, isLast: boolean, width: number, style: Style | undefined): Row[] {
  const written = /^\s*(\d+[.)]|\S)/.exec(item.raw)?.[1] ?? '-';
  const box = item.task ? `${/\[.\]/.exec(item.raw)?.[0]} ` : '';
  const source = `${written} ${box}`;
  const marker = { text: /\d/.test(written) ? source : box || '• ', source };
  const body = (room: number): Row[] => atLeastOne(blockRows(item.tokens, room, style));
  const rows = indent(body, width, [marker], [decoration(' '.repeat(marker.text.length))]);
  return endsInBlankLine(item) && !isLast ? [...rows, BLANK_ROW] : rows;
}
