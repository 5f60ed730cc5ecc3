// Finds and highlights a search's matches in drawn rows.
import { textWidth } from '../../../../../screen/measure.ts';
import { type Row, rowText, type Style } from '../../../../../screen/rows.ts';
import { restyle } from '../../../../../screen/text/spans.ts';
import { type Cell, comparePositions, type Line } from '../position.ts';

/** The characters `from` up to `to` of one row. A match that was wrapped has several. */
interface Piece {
  readonly row: number;
  readonly from: number;
  readonly to: number;
}

export interface Match {
  readonly row: number;
  readonly column: number;
  readonly pieces: readonly Piece[];
}

const MATCH: Style = { color: undefined, inverse: true, dim: false, underline: true };
const CURRENT_MATCH: Style = { ...MATCH, color: 'magenta', bold: true };

/** Finds a pattern in rows as they read, across wrap breaks and past indents. */
export function matchesIn(rows: readonly Row[], pattern: RegExp): Match[] {
  let text = '';
  const bodies = rows.map((row, index) => {
    const whole = rowText(row);
    const indent = indentLength(row);
    text += row.joiner ?? '\n';
    const start = text.length;
    text += whole.slice(indent);
    return { row: index, whole, start, end: text.length, shift: indent - start };
  });
  return [...text.matchAll(pattern)].flatMap(({ index: from, 0: { length } }) => {
    const touched = bodies.filter(({ start, end }) => start < from + length && end > from);
    const pieces = touched.map(({ row, start, end, shift }) => ({
      row,
      from: Math.max(from, start) + shift,
      to: Math.min(from + length, end) + shift,
    }));
    const [first] = pieces;
    return first ? [{ row: first.row, column: textWidth(touched[0]?.whole.slice(0, first.from) ?? ''), pieces }] : [];
  });
}

export function markMatches(lines: readonly Line[], pattern: RegExp, current: Cell | undefined): Line[] {
  const marked = [...lines];
  const rows = lines.map(({ row }) => row);
  for (const match of matchesIn(rows, pattern)) {
    const position = lines[match.row]?.position;
    const isCurrent = position && current?.column === match.column && comparePositions(position, current) === 0;
    for (const { row, from, to } of match.pieces) {
      const line = marked[row];
      if (line) marked[row] = { ...line, row: restyle(line.row, from, to, isCurrent ? CURRENT_MATCH : MATCH) };
    }
  }
  return marked;
}

function indentLength({ spans }: Row): number {
  let length = 0;
  for (const span of spans) {
    if (!span.decoration) break;
    length += span.text.length;
  }
  return length;
}
