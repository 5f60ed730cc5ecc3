// Spans: common styles, slicing, and the source text that a copy takes.
import { graphemes, textWidth } from '../measure.ts';
import type { Row, Span, Style } from '../rows.ts';

/** A span that stands for other text, as spaces do for a tab. A copy takes its `source`. */
export interface SourcedSpan extends Span {
  readonly source?: string;
  /** Drawn to explain, and not written at this place in the Markdown. */
  readonly isLabel?: boolean;
  /** The cell of a table that it stands in. Cells wrap side by side, so they are drawn out of the source's order. */
  readonly cell?: { readonly table: object; readonly order: number };
}

export const DIM: Style = { dim: true };
/** Of the terminal's colours, only magenta and red are easy to read on both white and black. */
export const CODE: Style = { color: 'magenta' };

/** The style for words that go with a coloured mark. Cyan, green and yellow are too pale to read on white. */
export const readableStyle = (style: Style | undefined): Style | undefined =>
  style?.color === 'red' || style?.color === 'magenta' ? style : { ...style, color: undefined };

export const decoration = (text: string, style?: Style): Span => ({ text, style, decoration: true });

export const label = (span: Span): SourcedSpan => ({ ...span, isLabel: true });

export const spansText = (spans: readonly Span[]): string => spans.map((span) => span.text).join('');

/** The spans for the characters `from` up to `to` of their joined text. */
export function sliceSpans(spans: readonly SourcedSpan[], from: number, to: number): SourcedSpan[] {
  const slice: SourcedSpan[] = [];
  let start = 0;
  for (const span of spans) {
    if (start >= to) break;
    const text = span.text.slice(Math.max(0, from - start), to - start);
    if (text) slice.push(text.length === span.text.length ? span : { ...span, text });
    start += span.text.length;
  }
  return slice;
}

export function splitLines(spans: readonly Span[]): Span[][] {
  let line: Span[] = [];
  const lines = [line];
  for (const span of spans) {
    for (const [index, text] of span.text.split('\n').entries()) {
      if (index > 0) {
        line = [];
        lines.push(line);
      }
      if (text) line.push({ ...span, text });
    }
  }
  return lines;
}

/** Lays a style over the characters `from` up to `to` of a row. */
export function restyle(row: Row, from: number, to: number, style: Style): Row {
  const styled = sliceSpans(row.spans, from, to).map((span) => ({ ...span, style: { ...span.style, ...style } }));
  return { ...row, spans: [...sliceSpans(row.spans, 0, from), ...styled, ...sliceSpans(row.spans, to, Infinity)] };
}

/** The characters that are drawn at a column: an empty range at the end of the text, for a column past it. */
export function charactersAt(text: string, column: number): { from: number; to: number } {
  let from = 0;
  let right = 0;
  for (const grapheme of graphemes(text)) {
    right += textWidth(grapheme);
    if (right > column) return { from, to: from + grapheme.length };
    from += grapheme.length;
  }
  return { from, to: from };
}

/** What a copy takes from the characters `from` up to `to` of a row. */
export const sourceOf = (row: Row, from = 0, to = Infinity): string =>
  sliceSpans(row.spans, from, to)
    .map((span) => (span.decoration ? '' : (span.source ?? span.text)))
    .join('');
