// The small shapes that items are built from.
import { spansWidth, truncateSpans } from '../../../../../screen/measure.ts';
import type { Row, Span, Style } from '../../../../../screen/rows.ts';
import { type Chunk, chunk, indent } from '../../../../../screen/text/chunk.ts';
import { type PlainOptions, plainChunks } from '../../../../../screen/text/plain.ts';
import {
  DIM,
  decoration,
  type SourcedSpan,
  sliceSpans,
  sourceOf,
  spansText,
} from '../../../../../screen/text/spans.ts';
import { wrapSpans } from '../../../../../screen/text/wrap.ts';

export interface Fold {
  readonly isOpen: boolean;
  readonly toggle: () => void;
}

export const INDENT = [decoration('  ')];

const LINE_START = /^.{0,200}/su;

export const clickable = (spans: readonly Span[], onClick: () => void, from = 0): Row => ({
  spans,
  targets: [{ from, to: spansWidth(spans), onClick }],
});

/** One row that opens and closes what is under it. Its hint is cut first. */
export const foldChunk = (spans: readonly Span[], { isOpen, toggle }: Fold, hint: readonly Span[] = []): Chunk =>
  chunk(spansText(spans), (width) => {
    const arrow = decoration(isOpen ? ' ▾' : ' ▸', DIM);
    const room = width - spansWidth([arrow]);
    const tail = truncateSpans(hint, Math.max(room - spansWidth(spans), Math.floor(room / 3)));
    return [clickable([...abridge(spans, room - spansWidth(tail)), ...tail, arrow], toggle)];
  });

/** Cuts spans to a width. A copy of the ellipsis is all that it stands for. */
function abridge(spans: readonly Span[], width: number): readonly SourcedSpan[] {
  const kept = truncateSpans(spans, width);
  if (kept === spans || kept.length === 0) return kept;
  const at = spansText(kept).length - 1;
  return [...sliceSpans(spans, 0, at), { text: '…', style: kept.at(-1)?.style, source: sourceOf({ spans }, at) }];
}

/** The start of a text on one line. A copy gets its line ends back, and the rest of it. */
export function flatSpans(text: string, style?: Style): SourcedSpan[] {
  const whole = text.trim();
  const start = LINE_START.exec(whole)?.[0] ?? '';
  const parts = start.split(/(\s{2,}|[^\S ])/);
  const spans = parts.map((part, index) => (index % 2 ? { text: ' ', source: part, style } : { text: part, style }));
  return start === whole ? spans : [...spans, { text: '…', source: whole.slice(start.length), style }];
}

/** An indented note that ends in something to click. */
export const actionChunk = (note: Span, label: string, onClick: () => void): Chunk =>
  chunk('', (width) => {
    const button = decoration(label, { underline: true });
    const lead = truncateSpans([...INDENT, { ...note, decoration: true }], width - label.length);
    return [clickable([...lead, button], onClick, spansWidth(lead))];
  });

/** Text that hangs from a mark. */
export const markedChunks = (mark: Span, text: string, look?: PlainOptions): Chunk[] =>
  plainChunks(text, { ...look, first: [mark], rest: INDENT });

export const lineChunk = (spans: readonly Span[]): Chunk =>
  chunk(spansText(spans), (width) => wrapSpans(spans, width, { first: INDENT, rest: INDENT }));

export const indented = (chunks: readonly Chunk[], prefix: readonly Span[] = INDENT): Chunk[] =>
  chunks.map((inner) => chunk(inner.text, (width) => indent(inner.rows, width, prefix)));

/** The first rows of something long, and a row that opens the rest. */
export const previewChunk = (chunks: readonly Chunk[], limit: number, open: () => void): Chunk =>
  chunk(chunks[0]?.text ?? '', (width) => {
    const rows: Row[] = [];
    for (const inner of chunks) {
      if (rows.push(...inner.rows(width)) > limit + 1) return [...rows.slice(0, limit), ...showAllRows(open, width)];
    }
    return rows;
  });

/** The last rows of something long, under a row that opens the rest. */
export const tailChunk = (chunks: readonly Chunk[], limit: number, open: () => void): Chunk =>
  chunk(chunks.at(-1)?.text ?? '', (width) => {
    const rows: Row[] = [];
    for (const inner of chunks.toReversed()) {
      if (rows.unshift(...inner.rows(width)) > limit + 1) return [...showAllRows(open, width), ...rows.slice(-limit)];
    }
    return rows;
  });

const showAllRows = (open: () => void, width: number): readonly Row[] =>
  actionChunk({ text: '… ', style: DIM }, 'show all', open).rows(width);
