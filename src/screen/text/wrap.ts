// Word wrap.
import { graphemes, spansWidth, textWidth } from '../measure.ts';
import type { Row, Span, Style } from '../rows.ts';
import { type SourcedSpan, sliceSpans, spansText, splitLines } from './spans.ts';

/** What stands at the start of each row. It is left out of a copy, unless it has a `source`. */
export interface Prefixes {
  readonly first?: readonly SourcedSpan[];
  readonly rest?: readonly SourcedSpan[];
  /** For a row that wrapping made, where that differs from `rest`. */
  readonly wrapped?: readonly SourcedSpan[];
}

/** A row's part of a line. What lies between one range and the next is the spaces at the break. */
interface Range {
  readonly from: number;
  readonly to: number;
}

const TAB_STOP = 4;
/** The room that one wide character needs. A prefix that would leave less is dropped. */
const MIN_TEXT_WIDTH = 2;

export const wrapText = (text: string, width: number, style?: Style): Row[] => wrapSpans([{ text, style }], width);

/** Breaks at line ends, then between words, and inside a word only when it is wider than a row. */
export function wrapSpans(spans: readonly Span[], width: number, prefixes: Prefixes = {}): Row[] {
  const first = fitPrefix(prefixes.first, width);
  const rest = fitPrefix(prefixes.rest, width);
  const wrapped = prefixes.wrapped ? fitPrefix(prefixes.wrapped, width) : rest;
  return splitLines(spans).flatMap((line, index) => wrapLine(line, width, index === 0 ? first : rest, wrapped));
}

export function fitPrefix(prefix: readonly SourcedSpan[] | undefined, width: number): readonly Span[] {
  if (!prefix || spansWidth(prefix) > width - MIN_TEXT_WIDTH) return [];
  return prefix.map((span) => (span.decoration || span.source ? span : { ...span, decoration: true }));
}

function wrapLine(line: readonly Span[], width: number, first: readonly Span[], wrapped: readonly Span[]): Row[] {
  const text = spansText(line);
  const ranges = breakLine(text, width - spansWidth(first), width - spansWidth(wrapped));
  return ranges.map(({ from, to }, index) => {
    const above = ranges[index - 1];
    const spans = expandTabs(sliceSpans(line, from, to), width - spansWidth(above ? wrapped : first));
    return above
      ? { spans: [...wrapped, ...spans], joiner: text.slice(above.to, from) }
      : { spans: [...first, ...spans] };
  });
}

function breakLine(text: string, firstRoom: number, laterRoom: number): Range[] {
  const fits = text.length <= firstRoom && !text.includes('\t') && textWidth(text) <= firstRoom;
  if (fits) return [{ from: 0, to: text.length }];
  const cells = [...graphemes(text)];
  const ranges: Range[] = [];
  let from = 0;
  for (let start = 0; start < cells.length; ) {
    const end = rowEnd(cells, start, ranges.length === 0 ? firstRoom : laterRoom);
    let to = from;
    for (; start < end; start++) to += cells[start]?.length ?? 0;
    ranges.push({ from, to });
    for (from = to; cells[start] === ' '; start++) from++;
  }
  // Spaces that overflow at the very end still belong in a copy.
  return ranges.at(-1)?.to === text.length ? ranges : [...ranges, { from: text.length, to: text.length }];
}

/** Where the row that starts at `start` ends: after its last whole word, or else where it is full. */
function rowEnd(cells: readonly string[], start: number, room: number): number {
  let used = 0;
  let wordEnd: number | undefined;
  for (let index = start; index < cells.length; index++) {
    const cell = cells[index] ?? '';
    const cellWidth = cell === '\t' ? tabWidth(used) : textWidth(cell);
    // Chinese and Japanese have no spaces, and break before any character.
    const isBreak = (cell === ' ' || cellWidth === 2) && index > start && cells[index - 1] !== ' ';
    if (isBreak) wordEnd = index;
    used += cellWidth;
    if (used > room) return wordEnd ?? Math.max(index, start + 1);
  }
  return cells.length;
}

const tabWidth = (column: number): number => TAB_STOP - (column % TAB_STOP);

function expandTabs(spans: readonly Span[], room: number): readonly SourcedSpan[] {
  if (!spans.some((span) => span.text.includes('\t'))) return spans;
  let column = 0;
  return spans.flatMap((span) =>
    (span.text.match(/\t|[^\t]+/g) ?? []).map((text) => {
      const spaces = Math.max(1, Math.min(tabWidth(column), room));
      const piece = text === '\t' ? { ...span, text: ' '.repeat(spaces), source: text } : { ...span, text };
      column += textWidth(piece.text);
      return piece;
    }),
  );
}
