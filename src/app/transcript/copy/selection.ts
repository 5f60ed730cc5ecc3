import { rowText } from '../../../screen/rows.ts';
import { charactersAt, restyle, sourceOf } from '../../../screen/text/spans.ts';
import { Refusal } from '../../../system/refusal.ts';
import { formatCount } from '../../../text/format.ts';
import { comparePlaces, compareSpots, END, type Line, type Spot } from '../place.ts';
import { loadPage, type Sheet } from '../sheet.ts';

/** Both ends are included. */
export interface Selection {
  readonly start: Spot;
  readonly end: Spot;
}

const LONGEST_COPY = 2_000_000;

export function selectionBetween(a: Spot, b: Spot, wholeLines = false): Selection {
  const [start, end] = compareSpots(a, b) <= 0 ? [a, b] : [b, a];
  return wholeLines ? { start: { ...start, column: 0 }, end: { ...end, column: END.column } } : { start, end };
}

export function markSelection(line: Line, selection: Selection): Line {
  const range = selectedRange(line, selection);
  return range ? { ...line, row: restyle(line.row, range.from, range.to, { inverse: true }) } : line;
}

/** The selected text as it was written, over however many pages. */
export async function selectedText(sheet: Sheet, selection: Selection): Promise<string> {
  const { start, end } = selection;
  let text: string | undefined;
  for (let page = start.page; page <= Math.min(end.page, sheet.pageCount - 1); page++) {
    for (const line of sheet.linesOn(page, await loadPage(sheet.session, page), start, 1)) {
      const range = selectedRange(line, selection);
      if (!range) break;
      text = (text === undefined ? '' : text + (line.row.joiner ?? '\n')) + sourceOf(line.row, range.from, range.to);
      if (text.length > LONGEST_COPY)
        throw new Refusal(`A selection can hold ${formatCount(LONGEST_COPY)} characters. Select less.`);
    }
  }
  return text ?? '';
}

function selectedRange({ place, row }: Line, { start, end }: Selection): { from: number; to: number } | undefined {
  const [fromStart, fromEnd] = [comparePlaces(place, start), comparePlaces(place, end)];
  if (fromStart < 0 || fromEnd > 0) return undefined;
  const text = rowText(row);
  return {
    from: fromStart === 0 ? charactersAt(text, start.column).from : 0,
    to: fromEnd === 0 ? charactersAt(text, end.column).to : text.length,
  };
}
