// Markdown's tables.
import type { Tokens } from 'marked';
import { spansWidth } from '../../measure.ts';
import { BLANK_ROW, type Row, type Span, type Style } from '../../rows.ts';
import { DIM, decoration, label, type SourcedSpan } from '../spans.ts';
import { wrapSpans, wrapText } from '../wrap.ts';
import { inlineSpans } from './inline.ts';

type Cell = readonly Span[];

const GAP = '  ';
/** A column that would have to wrap in less room than this is harder to read than a list. */
const MIN_COLUMN_WIDTH = 10;

/** Lays out a table: in columns where they fit, and otherwise as one record after another. */
export function tableRows(table: Tokens.Table, width: number): Row[] {
  if (dropsCells(table)) return wrapText(table.raw.trimEnd(), width);
  const header = table.header.map((cell) => cellSpans(cell, { bold: true }));
  const body = table.rows.map((cells) => cells.map((cell) => cellSpans(cell)));
  const natural = header.map((_, column) =>
    Math.max(1, ...[header, ...body].map((cells) => spansWidth(cells[column] ?? []))),
  );
  const widths = fitColumns(natural, width - GAP.length * (header.length - 1));
  if (!widths) return withHead(table, recordRows(header, body, width));
  const rule: Row = { spans: [decoration(widths.map((room) => '─'.repeat(room)).join(GAP), DIM)] };
  const layOut = (cells: readonly Cell[], line: number): Row[] => gridRows(table, line, cells, widths);
  return [...layOut(header, 0), rule, ...body.flatMap((cells, index) => layOut(cells, index + 1))];
}

const cellSpans = ({ tokens }: Tokens.TableCell, style?: Style): Cell =>
  inlineSpans(tokens, style).map((span) => ({ ...span, text: span.text.replaceAll('\t', ' ') }));

/** Whether a row has more cells than the header, which marked would leave out. */
const dropsCells = ({ raw, header }: Tokens.Table): boolean =>
  raw.split('\n').some((line) => {
    const inside = line
      .trim()
      .replace(/\\./g, '_')
      .replace(/^\||\|$/g, '');
    return inside.split('|').length > header.length;
  });

/** The columns' widths. Narrow ones get what they need, and the wide ones share what is left. */
function fitColumns(natural: readonly number[], room: number): number[] | undefined {
  const widths = [...natural];
  const narrowestFirst = [...natural.entries()].sort(([, a], [, b]) => a - b);
  let left = room;
  for (const [rank, [column, wanted]] of narrowestFirst.entries()) {
    const given = Math.min(wanted, Math.floor(left / (natural.length - rank)));
    if (given < Math.min(wanted, MIN_COLUMN_WIDTH)) return undefined;
    widths[column] = given;
    left -= given;
  }
  return widths;
}

function gridRows(table: Tokens.Table, line: number, cells: readonly Cell[], widths: readonly number[]): Row[] {
  const columns = widths.map((room, column) => ({
    room,
    rows: wrapSpans(cells[column] ?? [], room),
    cell: { table, order: line * widths.length + column },
  }));
  return Array.from({ length: Math.max(...columns.map(({ rows }) => rows.length)) }, (_, y) => ({
    spans: columns.flatMap(({ room, rows, cell }, column): SourcedSpan[] => {
      const spans = rows[y]?.spans ?? [];
      const padding = Math.max(0, room - spansWidth(spans));
      const before = { left: 0, center: padding >> 1, right: padding }[table.align[column] ?? 'left'];
      const isLast = column === widths.length - 1;
      const padded = [{ text: ' '.repeat(before) }, ...spans, { text: ' '.repeat(isLast ? 0 : padding - before) }];
      return [...padded.map((span) => ({ ...span, cell })), { text: isLast ? '' : GAP }];
    }),
  }));
}

/** Attaches the header's source to the first character, for a copy, since records only echo it. */
function withHead({ raw }: Tokens.Table, rows: readonly Row[]): Row[] {
  const head: SourcedSpan = { text: '', source: raw.split('\n', 2).join('\n') };
  return rows.map((row, y) => (y === 0 ? { ...row, spans: [head, ...row.spans] } : row));
}

function recordRows(header: readonly Cell[], body: readonly (readonly Cell[])[], width: number): Row[] {
  const field = (name: Cell, value: Cell = []): Row[] =>
    wrapSpans([...[...name, { text: ': ' }].map(label), ...value], width, { rest: [decoration(GAP)] });
  return (body.length > 0 ? body : [[]]).flatMap((cells, index) => [
    ...(index > 0 ? [BLANK_ROW] : []),
    ...header.flatMap((name, column) => field(name, cells[column])),
  ]);
}
