// Text width: measuring, cutting and splitting into graphemes, with fast paths for common scripts.
import stringWidth from 'string-width';
import type { Span } from './rows.ts';

// Characters that join nothing, and whose width every terminal agrees on. One cell: Latin, Greek, Cyrillic,
// punctuation, arrows, rules and the usual marks. Two cells: kana, Chinese characters and Hangul syllables.
const NARROW =
  ' -~\u00a0-\u00ac\u00ae-\u02ff\u0391-\u03c9\u0400-\u045f\u2010-\u2027\u2190-\u22ff\u2500-\u25fc\u2713\u2715\u276f';
const WIDE = '\u3001\u3002\u3041-\u3096\u30a1-\u30fc\u4e00-\u9fa5\uac00-\ud7a3\uff01-\uff5e';
const NOT_NARROW = new RegExp(`[^${NARROW}]`);
const NOT_SIMPLE = new RegExp(`[^${NARROW}${WIDE}]`);
const LONE = `${NARROW}${WIDE}\t\n`;
// Only these need the segmenter, with the character before them, and the one after a joiner or a carriage return.
const COMPLEX_RUN = new RegExp(`((?:[${LONE}]?(?:[\u200d\r][${LONE}]?|[^${LONE}]))+)`);
// The segmenter's time grows with the square of its input's length.
const SEGMENT_WINDOW = 256;
const MAX_CACHED_WIDTHS = 20_000;
const ELLIPSIS = '…';

const widths = new Map<string, number>();
let segmenter: Intl.Segmenter | undefined;

/** Whether each UTF-16 unit of the text is one cell. */
export const isNarrow = (text: string): boolean => !NOT_NARROW.test(text);

/** Whether all terminals agree on its width. They differ on emoji, combining marks and what their tables lack. */
export const hasAgreedWidth = (text: string): boolean => !NOT_SIMPLE.test(text);

/** The cells that one line of text takes. */
export function textWidth(text: string): number {
  if (isNarrow(text)) return text.length;
  return widths.get(text) ?? graphemes(text).reduce((sum, grapheme) => sum + graphemeWidth(grapheme), 0);
}

/** The characters of a text as a person counts them. */
export const graphemes = (text: string): string[] => (hasAgreedWidth(text) ? text.split('') : [...segment(text)]);

/** Cuts a line to fit, with `…` where it was cut. */
export const truncate = (text: string, width: number): string =>
  truncateSpans([{ text }], width)
    .map((span) => span.text)
    .join('');

/** Cuts spans to fit, with `…` where they were cut. Spans that fit come back as they are. */
export function truncateSpans(spans: readonly Span[], width: number): readonly Span[] {
  if (spansWidth(spans) <= width) return spans;
  if (width < 1) return [];
  const kept: Span[] = [];
  let room = width - ELLIPSIS.length;
  for (const span of spans) {
    const text = clip(span.text, room);
    if (text !== span.text) return [...kept, { ...span, text: text + ELLIPSIS }];
    kept.push(span);
    room -= textWidth(text);
  }
  return kept;
}

export const spansWidth = (spans: readonly Span[]): number =>
  spans.reduce((sum, span) => sum + textWidth(span.text), 0);

/** The longest start of a text that fits. */
export function clip(text: string, width: number): string {
  if (isNarrow(text.slice(0, width + 1))) return text.slice(0, Math.max(0, width));
  let [end, used] = [0, 0];
  for (const grapheme of segment(text)) {
    used += graphemeWidth(grapheme);
    if (used > width) break;
    end += grapheme.length;
  }
  return text.slice(0, end);
}

function graphemeWidth(grapheme: string): number {
  let width = widths.get(grapheme);
  if (width === undefined) {
    if (widths.size >= MAX_CACHED_WIDTHS) widths.clear();
    width = stringWidth(grapheme);
    widths.set(grapheme, width);
  }
  return width;
}

function* segment(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const splitsPair = (text.codePointAt(start + SEGMENT_WINDOW - 1) ?? 0) > 0xffff;
    const end = start + SEGMENT_WINDOW + Number(splitsPair);
    const found = text.slice(start, end).split(COMPLEX_RUN).flatMap(segmentRun);
    // The last one may go on past the window, so the next window starts with it.
    if (end < text.length && found.length > 1) found.pop();
    for (const grapheme of found) start += grapheme.length;
    yield* found;
  }
}

/** Segments one piece of a split on `COMPLEX_RUN`, which puts what it matched at the odd indexes. */
function segmentRun(run: string, index: number): string[] {
  if (index % 2 === 0) return run.split('');
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(run), (entry) => entry.segment);
}
