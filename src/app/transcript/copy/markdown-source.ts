// Finds the Markdown behind a selection. Drawing drops marks and changes blanks, but keeps all else in order, so what
// is drawn can be followed through its source one character at a time.
import type { Row } from '../../../screen/rows.ts';
import type { Chunk } from '../../../screen/text/chunk.ts';
import { sourceOf } from '../../../screen/text/spans.ts';

/** A place between two characters of a drawn row. */
export interface Cut {
  readonly chunk: number;
  readonly row: number;
  readonly character: number;
}

export interface Drawn {
  readonly source: string;
  readonly chunks: readonly Chunk[];
  readonly width: number;
}

/** A cut in the source: just after the last character drawn before it, and at the first one drawn after it. */
interface Gap {
  readonly from: number;
  readonly to: number;
  /** The blanks that start the drawn line after it, which are the text's own and no list's. */
  readonly ownIndent: number;
}

const FENCE_LINE = /^[ >]*(?:`{3,}|~{3,})/gm;
const FENCE_ABOVE = /[ >]*(?:`{3,}|~{3,}).*\n\s*$/;
const FENCE_BELOW = /^\s*\n[ >]*(?:`{3,}|~{3,})/;
/** Further than any run of marks reaches. */
const NEAR = 512;

/** The source between two cuts. Nothing for a part of a table whose cells are drawn in another order. */
export function markdownBetween(drawn: Drawn, first: Cut, last: Cut): string | undefined {
  const { source } = drawn;
  const [head, tail] = [gapAt(drawn, first), gapAt(drawn, last)];
  if (first.chunk === last.chunk && !(head && tail)) return undefined;
  const start = head ?? edgeOf(drawn, first.chunk, 'start');
  const end = tail ?? edgeOf(drawn, last.chunk, 'end');
  if (start.to >= end.from) return undefined;

  const before = source.slice(start.from, start.to);
  const after = source.slice(end.from, end.to);
  const startsLine = before.includes('\n') || isLineStart(source, start.from);
  const endsLine = after.includes('\n') || isLineEnd(source, end.to);
  const lead = startsLine ? before.slice(before.lastIndexOf('\n') + 1) : before.split(/\s/).at(-1);
  const trail = after.split(endsLine ? '\n' : /\s/, 1)[0];
  const inside = source.slice(start.to, end.from);
  // A word picked out of its marks, such as a command from its backticks, is wanted without them.
  const isBare = !(startsLine && endsLine) && ink(inside).length === inkBetween(drawn, first, last);
  const [from, to] = isBare ? [start.to, end.from] : [start.to - (lead?.length ?? 0), end.from + (trail?.length ?? 0)];
  return dedent(withBothFences(source, from, to), listIndent(source, start));
}

function gapAt(drawn: Drawn, cut: Cut): Gap | undefined {
  const rows = rowsOf(drawn, cut.chunk);
  const [start, end] = [edgeOf(drawn, cut.chunk, 'start'), edgeOf(drawn, cut.chunk, 'end')];
  const [all, count] = [inkOf(rows), inkBefore(rows, cut)];
  const ownIndent = indentOf(
    rows
      .slice(cut.row)
      .map((row) => sourceOf(row))
      .find(ink) ?? '',
  );
  const places = follow(all, drawn.source.slice(0, end.to), start.from);
  if (places) return { from: (places[count - 1] ?? start.from - 1) + 1, to: places[count] ?? end.to, ownIndent };
  return count === 0 ? start : count === all.length ? end : undefined;
}

/** Where each character stands in the source, if they all come in order. */
function follow(characters: string, source: string, from: number): number[] | undefined {
  const places: number[] = [];
  for (let index = 0; index < characters.length; index++) {
    const place = source.indexOf(characters.charAt(index), (places.at(-1) ?? from - 1) + 1);
    if (place === -1) return undefined;
    places.push(place);
  }
  return places;
}

/** A chunk's text is a piece of the source, but for the lines that it repeats to carry on a table or a code block. */
function edgeOf({ source, chunks }: Drawn, index: number, edge: 'start' | 'end'): Gap {
  let [start, end] = [0, 0];
  for (const { text } of chunks.slice(0, index + 1)) {
    let own = text.trimEnd();
    const near = source.slice(end, end + text.length + NEAR * 4);
    while (!near.includes(own)) own = own.includes('\n') ? own.slice(own.indexOf('\n') + 1) : '';
    start = end + near.indexOf(own, fenceLength(near, own));
    end = start + own.length;
  }
  const at = edge === 'start' ? start : end;
  return { from: at, to: at, ownIndent: 0 };
}

/** Short code can also occur in the name of its language. */
function fenceLength(near: string, own: string): number {
  const { length } = /^(?:\s*(?:`{3,}|~{3,}).*\n){1,2}/.exec(near)?.[0] ?? '';
  return near.includes(own, length) ? length : 0;
}

/** A selection that takes in one fence of a block and reaches the other takes both. */
function withBothFences(source: string, from: number, to: number): string {
  const text = source.slice(from, to);
  if (!text.match(FENCE_LINE)) return text;
  const above = FENCE_ABOVE.exec(source.slice(Math.max(0, from - NEAR), from))?.[0] ?? '';
  const below = FENCE_BELOW.exec(source.slice(to, to + NEAR))?.[0] ?? '';
  const fencesBefore = source.slice(0, from).match(FENCE_LINE)?.length ?? 0;
  const fencesUpToEnd = fencesBefore + (text.match(FENCE_LINE)?.length ?? 0);
  return (fencesBefore % 2 === 1 ? above : '') + text + (fencesUpToEnd % 2 === 1 ? below : '');
}

/** How far the lists around the selection's first line have pushed it in. */
function listIndent(source: string, { to, ownIndent }: Gap): number {
  const lineStart = source.lastIndexOf('\n', to) + 1;
  return Math.max(0, indentOf(source.slice(lineStart, to)) - ownIndent);
}

const dedent = (text: string, spaces: number): string => text.replace(new RegExp(`^ {0,${spaces}}`, 'gm'), '');

function inkBetween(drawn: Drawn, first: Cut, last: Cut): number {
  if (first.chunk !== last.chunk) return -1;
  const rows = rowsOf(drawn, first.chunk);
  return inkBefore(rows, last) - inkBefore(rows, first);
}

function inkBefore(rows: readonly Row[], { row, character }: Cut): number {
  const cutRow = rows[row];
  return inkOf(rows.slice(0, row)).length + (cutRow ? ink(sourceOf(cutRow, 0, character)).length : 0);
}

const rowsOf = ({ chunks, width }: Drawn, chunk: number): readonly Row[] => chunks[chunk]?.rows(width) ?? [];
const ink = (text: string): string => text.replace(/\s/g, '');
const inkOf = (rows: readonly Row[]): string => rows.map((row) => ink(sourceOf(row))).join('');
const indentOf = (line: string): number => /^ */.exec(line)?.[0].length ?? 0;
const isLineStart = (source: string, at: number): boolean => at === 0 || source[at - 1] === '\n';
const isLineEnd = (source: string, at: number): boolean => /^[ \t]*(\n|$)/.test(source.slice(at, at + NEAR));
