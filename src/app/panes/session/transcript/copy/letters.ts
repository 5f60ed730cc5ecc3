// The letters of drawn Markdown in the order of their source, for finding what a selection stands for.
import type { Row } from '../../../../../screen/rows.ts';
import { type SourcedSpan, sliceSpans } from '../../../../../screen/text/spans.ts';

/** A cut between two characters of a chunk's rows. */
export interface RowCut {
  readonly row: number;
  readonly character: number;
}

/** A character of the source that is not blank, and where it is drawn. */
export interface Letter extends RowCut {
  readonly text: string;
  readonly cell: SourcedSpan['cell'];
}

/** In the order of the source, where a table's cell is whole before the next begins. */
export function lettersOf(rows: readonly Row[]): Letter[] {
  const tableStarts = new Map<object, number>();
  const ranked = rows.flatMap(rowLetters).map((letter, index) => {
    const { table = letter, order = 0 } = letter.cell ?? {};
    const start = tableStarts.get(table) ?? index;
    tableStarts.set(table, start);
    return { letter, start, order };
  });
  return ranked.sort((a, b) => a.start - b.start || a.order - b.order).map(({ letter }) => letter);
}

function rowLetters({ spans }: Row, row: number): Letter[] {
  let end = 0;
  return spans.flatMap(({ text, source, decoration, isLabel, cell }: SourcedSpan) => {
    const start = end;
    end += text.length;
    const found = decoration || isLabel ? [] : [...(source ?? text).matchAll(/\S/g)];
    return found.map((match) => ({ text: match[0], row, character: start + (source ? 0 : match.index), cell }));
  });
}

/** Says whether a letter is selected. With both ends in one cell of a table, the cells beside that one are not. */
export function selectedBetween(rows: readonly Row[], first?: RowCut, last?: RowCut): (letter: Letter) => boolean {
  const cellAt = (row: number, character: number): Letter['cell'] =>
    sliceSpans(rows[row]?.spans ?? [], character, character + 1)[0]?.cell;
  const cell = first && cellAt(first.row, first.character);
  const only = last && cellAt(last.row, last.character - 1) === cell ? cell : undefined;
  return (letter) =>
    !(first && isBefore(letter, first)) && (!last || isBefore(letter, last)) && (!only || letter.cell === only);
}

const isBefore = (a: RowCut, b: RowCut): boolean => a.row < b.row || (a.row === b.row && a.character < b.character);
