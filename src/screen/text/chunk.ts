// Chunks: long text in pieces that are laid out lazily.
import { spansWidth } from '../measure.ts';
import type { Row } from '../rows.ts';
import { loadedLanguages } from './highlight.ts';
import { LruCache } from './lru-cache.ts';
import type { SourcedSpan } from './spans.ts';
import { fitPrefix } from './wrap.ts';

/** A stretch of text that is laid out as one, and only when someone looks at it. Its ends don't depend on the width. */
export interface Chunk {
  /** Its source, which a search can read without laying it out. */
  readonly text: string;
  rows(width: number): readonly Row[];
}

/** The most characters in a chunk: about a screenful, laid out in under a millisecond. */
export const CHUNK_LENGTH = 4096;

const MAX_CACHED_CHUNKS = 1024;

type LayOut = Chunk['rows'];
const laidOut = new LruCache<LayOut, { rows: LayOut }>(MAX_CACHED_CHUNKS);

/** A chunk that keeps its rows while it is in use, so that scrolling through a huge text doesn't pile them up. */
export const chunk = (text: string, layOut: LayOut): Chunk => ({
  text,
  rows: (width) => laidOut.get(layOut, () => ({ rows: cacheRows(layOut) })).rows(width),
});

/** Gives the same rows again until the width changes, or a language arrives that may colour them. */
export function cacheRows(layOut: LayOut): LayOut {
  let last: { width: number; languages: number; rows: readonly Row[] } | undefined;
  return (width) => {
    const languages = loadedLanguages();
    if (last?.width !== width || last.languages !== languages) last = { width, languages, rows: layOut(width) };
    return last.rows;
  };
}

export const allRows = (chunks: readonly Chunk[], width: number): Row[] => chunks.flatMap((part) => part.rows(width));

/** Lays rows out in the room that a prefix leaves. */
export function indent(
  layOut: LayOut,
  width: number,
  first: readonly SourcedSpan[],
  rest: readonly SourcedSpan[] = first,
): Row[] {
  const [head, tail] = [fitPrefix(first, width), fitPrefix(rest, width)];
  return layOut(width - spansWidth(head)).map((row, index) => ({
    ...row,
    spans: [...(index === 0 ? head : tail), ...row.spans],
  }));
}

/** Marks rows as carrying on a line that was cut between two chunks. */
export const joined = (rows: readonly Row[], joiner: string | undefined): readonly Row[] =>
  joiner === undefined ? rows : rows.map((row, index) => (index === 0 ? { ...row, joiner } : row));

/** Where to cut a text that is longer than a chunk, and the character there: a line end, a space or none. */
export function cutPoint(text: string, from: number): { at: number; separator: string } {
  const window = text.slice(from, from + CHUNK_LENGTH);
  for (const separator of ['\n', ' ']) {
    const at = window.lastIndexOf(separator);
    if (at > 0) return { at: from + at, separator };
  }
  const splitsPair = /[\ud800-\udbff]/.test(window.at(-1) ?? '');
  return { at: from + window.length - (splitsPair ? 1 : 0), separator: '' };
}
