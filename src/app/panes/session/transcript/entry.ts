import { BLANK_ROW, type Row } from '../../../../screen/rows.ts';
import type { Chunk } from '../../../../screen/text/chunk.ts';
import { wrapText } from '../../../../screen/text/wrap.ts';
import { errorText, oneLine } from '../../../../text/format.ts';
import { printable } from '../../../../text/printable.ts';

/** How one item is drawn. Its parts are the gap above it, each of its chunks, and its live rows. */
export interface Entry {
  readonly gap: boolean;
  readonly chunks: readonly Chunk[];
  /** What the chunks were made from, when that is Markdown. */
  readonly markdown?: string;
  /** Rows that may differ in any frame, such as a card's. */
  readonly live?: readonly Row[];
}

const GAP = [BLANK_ROW];

export const partCount = (entry: Entry): number => entry.chunks.length + 2;

export const chunkAt = (entry: Entry, part: number): Chunk | undefined => entry.chunks[part - 1];

export function partRows(entry: Entry, part: number, width: number): readonly Row[] {
  if (part === 0) return entry.gap ? GAP : [];
  try {
    return chunkAt(entry, part)?.rows(width) ?? entry.live ?? [];
  } catch (error) {
    return faultRows(error, width);
  }
}

export const faultRows = (error: unknown, width: number): Row[] =>
  wrapText(`✕ This could not be drawn: ${printable(oneLine(errorText(error)))}`, width, { color: 'red' });
