// A selection in a transcript: its highlight, and the text that copying it gives.
import { rowText } from '../../../../../screen/rows.ts';
import type { MarkdownLayout, TracedRow } from '../../../../../screen/text/markdown.ts';
import { charactersAt, restyle, sourceOf } from '../../../../../screen/text/spans.ts';
import { Refusal } from '../../../../../system/refusal.ts';
import { formatCount } from '../../../../../text/format.ts';
import type { ItemView } from '../items/item-views.ts';
import { type Cell, compareCells, comparePositions, END, type Line, startOf } from '../position.ts';
import type { Scrollback } from '../scrollback.ts';
import { type Cut, markdownBetween } from './markdown-source.ts';

/** Both ends are included. */
export interface Selection {
  readonly start: Cell;
  readonly end: Cell;
}

/** The characters `from` up to `to` of a line. */
interface Selected extends Line {
  readonly from: number;
  readonly to: number;
}

const MAX_COPY_LENGTH = 2_000_000;

export function selectionBetween(a: Cell, b: Cell, wholeLines = false): Selection {
  const [start, end] = compareCells(a, b) <= 0 ? [a, b] : [b, a];
  return wholeLines ? { start: { ...start, column: 0 }, end: { ...end, column: END.column } } : { start, end };
}

export function markSelection(line: Line, selection: Selection): Line {
  const range = selectedRange(line, selection);
  return range ? { ...line, row: restyle(line.row, range.from, range.to, { inverse: true }) } : line;
}

/** The selected text as it was written, over however many pages. */
export async function selectedText(scrollback: Scrollback, selection: Selection): Promise<string> {
  const { start, end } = selection;
  const texts: string[] = [];
  let length = 0;
  for (let page = start.page; page <= Math.min(end.page, scrollback.pageCount - 1); page++) {
    const items = await scrollback.session.loadPage(page);
    const byItem = new Map<number, Selected[]>();
    for (const line of scrollback.linesOn(page, items, start, 1)) {
      const range = selectedRange(line, selection);
      if (!range) break;
      length += range.to - range.from + 1;
      if (length > MAX_COPY_LENGTH)
        throw new Refusal(`A selection can hold ${formatCount(MAX_COPY_LENGTH)} characters. Select less.`);
      const lines = byItem.get(line.position.item) ?? [];
      lines.push({ ...line, ...range });
      byItem.set(line.position.item, lines);
    }
    for (const [index, lines] of byItem) {
      const view = scrollback.viewOn(page, items, index);
      const isInside =
        comparePositions(start, startOf(page, index)) <= 0 && comparePositions(startOf(page, index + 1), end) <= 0;
      const source = isInside ? view?.markdown?.trimEnd() : view && selectedMarkdown(view, lines, scrollback.width);
      const gap = lines[0]?.position.part === 0 ? '\n' : '';
      texts.push(source === undefined ? otherText(lines) : gap + source);
    }
  }
  return texts.join('\n');
}

function selectedMarkdown(view: ItemView, lines: readonly Selected[], width: number): string | undefined {
  const [first, last] = [lines.find(hasText), lines.findLast(hasText)];
  if (view.markdown === undefined || !first || !last) return undefined;
  const drawn = { source: view.markdown, chunks: view.chunks, width };
  return markdownBetween(drawn, cutAt(first, first.from), cutAt(last, last.to));
}

/** The text as drawn, but for the stretches of it that are Markdown, such as a plan or a sub-thread's reply. */
function otherText(lines: readonly Selected[]): string {
  const stretches: Selected[][] = [];
  for (const [index, line] of lines.entries()) {
    if (index === 0 || markdownOf(line) !== markdownOf(lines[index - 1])) stretches.push([]);
    stretches.at(-1)?.push(line);
  }
  return stretches.map((stretch) => tracedSource(stretch) ?? drawnText(stretch)).join('\n');
}

const traceOf = (row: TracedRow | undefined): TracedRow['trace'] => row?.trace;
const markdownOf = (line: Selected | undefined): MarkdownLayout['chunks'] | undefined =>
  traceOf(line?.row)?.drawn.chunks;

function tracedSource(lines: readonly Selected[]): string | undefined {
  const [first, last] = [lines.find(hasText), lines.findLast(hasText)];
  const [head, tail] = [traceOf(first?.row), traceOf(last?.row)];
  if (!first || !last || !head || !tail) return undefined;
  const start = { ...head, character: Math.max(0, first.from - rowText(first.row).length + head.length) };
  return markdownBetween(head.drawn, start, { ...tail, character: last.to - rowText(last.row).length + tail.length });
}

const hasText = ({ row, from, to }: Selected): boolean => sourceOf(row, from, to).trim() !== '';

const cutAt = ({ position }: Line, character: number): Cut => ({
  chunk: position.part - 1,
  row: position.row,
  character,
});

const drawnText = (lines: readonly Selected[]): string =>
  lines.map(({ row, from, to }, index) => (index > 0 ? (row.joiner ?? '\n') : '') + sourceOf(row, from, to)).join('');

function selectedRange({ position, row }: Line, { start, end }: Selection): { from: number; to: number } | undefined {
  const [fromStart, fromEnd] = [comparePositions(position, start), comparePositions(position, end)];
  if (fromStart < 0 || fromEnd > 0) return undefined;
  const text = rowText(row);
  return {
    from: fromStart === 0 ? charactersAt(text, start.column).from : 0,
    to: fromEnd === 0 ? charactersAt(text, end.column).to : text.length,
  };
}
