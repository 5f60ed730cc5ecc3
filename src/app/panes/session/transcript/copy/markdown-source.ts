// Finds the Markdown behind a selection. Drawing drops marks and changes blanks, but keeps all other letters, so what
// is drawn can be followed through its source one letter at a time.
import type { MarkdownLayout } from '../../../../../screen/text/markdown.ts';
import { sourceOf } from '../../../../../screen/text/spans.ts';
import { type Letter, lettersOf, type RowCut, selectedBetween } from './letters.ts';

export interface Cut extends RowCut {
  readonly chunk: number;
}

/** What is selected of one chunk, and how many letters that is. */
interface Followed {
  readonly start: Gap;
  readonly end: Gap;
  readonly count: number;
  readonly isOneCell: boolean;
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

/** The source between two cuts. Nothing if it has no letter that is drawn between them. */
export function markdownBetween(drawn: MarkdownLayout, first: Cut, last: Cut): string | undefined {
  const { source } = drawn;
  const isOneChunk = first.chunk === last.chunk;
  const followed = followChunk(drawn, first.chunk, first, isOneChunk ? last : undefined);
  const { start, count } = followed;
  const end = isOneChunk ? followed.end : followChunk(drawn, last.chunk, undefined, last).end;
  if (start.to >= end.from) return undefined;

  const before = source.slice(start.from, start.to);
  const after = source.slice(end.from, end.to);
  const startsLine = before.includes('\n') || isLineStart(source, start.from);
  const endsLine = after.includes('\n') || isLineEnd(source, end.to);
  const isPart = isOneChunk && !(startsLine && endsLine);
  const cellEdge = isPart && followed.isOneCell ? /[\s|]/ : undefined;
  const lead = before.split(cellEdge ?? (startsLine ? '\n' : /\s/)).at(-1);
  const trail = after.split(cellEdge ?? (endsLine ? '\n' : /\s/), 1)[0];
  const inside = source.slice(start.to, end.from);
  // A word picked out of its marks, such as a command from its backticks, is wanted without them.
  const isBare = isPart && nonBlank(inside).length === count;
  const [from, to] = isBare ? [start.to, end.from] : [start.to - (lead?.length ?? 0), end.from + (trail?.length ?? 0)];
  return dedent(withBothFences(source, from, to), listIndent(source, start));
}

function followChunk(
  drawn: MarkdownLayout,
  index: number,
  first: RowCut | undefined,
  last: RowCut | undefined,
): Followed {
  const { text = '', rows = () => [] } = drawn.chunks[index] ?? {};
  const [from, to] = extentOf(drawn, index);
  const drawnRows = rows(drawn.width);
  const letters = follow(lettersOf(drawnRows), text, to - text.trimEnd().length).filter(({ at }) => at >= from);
  const isSelected = selectedBetween(drawnRows, first, last);
  const gapBefore = (count: number): Gap => {
    const next = letters[count];
    const row = next && !next.cell ? drawnRows[next.row] : undefined;
    return {
      from: (letters[count - 1]?.at ?? from - 1) + 1,
      to: next?.at ?? to,
      ownIndent: indentOf(row ? sourceOf(row) : ''),
    };
  };
  const [head, tail] = [letters.findIndex(isSelected), letters.findLastIndex(isSelected) + 1];
  const cell = letters[head]?.cell;
  const isOneCell = cell !== undefined && cell === letters[tail - 1]?.cell;
  return { start: gapBefore(head === -1 ? letters.length : head), end: gapBefore(tail), count: tail - head, isOneCell };
}

/** Where each letter stands in the source, given a piece of it and where that starts. */
function follow(letters: readonly Letter[], text: string, offset: number): (Letter & { readonly at: number })[] {
  let next = 0;
  return letters.flatMap((letter) => {
    const index = text.indexOf(letter.text, next);
    if (index === -1) return [];
    next = index + 1;
    return [{ ...letter, at: offset + index }];
  });
}

/** A chunk's text is a piece of the source, but for the lines that it repeats to carry on a table or a code block. */
function extentOf({ source, chunks }: MarkdownLayout, index: number): [start: number, end: number] {
  let [start, end] = [0, 0];
  for (const { text } of chunks.slice(0, index + 1)) {
    let own = text.trimEnd();
    const near = source.slice(end, end + text.length + NEAR * 4);
    while (!near.includes(own)) own = own.includes('\n') ? own.slice(own.indexOf('\n') + 1) : '';
    start = end + near.indexOf(own, fenceLength(near, own));
    end = start + own.length;
  }
  return [start, end];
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

const nonBlank = (text: string): string => text.replace(/\s/g, '');
const indentOf = (line: string): number => /^ */.exec(line)?.[0].length ?? 0;
const isLineStart = (source: string, at: number): boolean => at === 0 || source[at - 1] === '\n';
const isLineEnd = (source: string, at: number): boolean => /^[ \t]*(\n|$)/.test(source.slice(at, at + NEAR));
