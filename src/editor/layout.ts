// The editor's viewport: which rows show, and their spans.
import type { Point, Size, Span, Style } from '../screen/rows.ts';
import type { Draft } from './editor.ts';
import type { Range } from './vim/ranges.ts';
import { columnOf, type EditorRow, rowAbove, rowAt, rowBelow } from './wrap.ts';

export interface Layout {
  readonly rows: readonly EditorRow[];
  readonly caret: Point;
  readonly hasMoreBelow: boolean;
}

const CHIP_STYLE: Style = { color: 'magenta' };
const SELECTED_STYLE: Style = { inverse: true };

/**
 * The rows in view, found by walking out from the caret, so that the rest of the text costs nothing. They start at
 * the offset `top`, where they did before, unless that would hide the caret or leave room unused.
 */
export function layOut(draft: Draft, { width, height }: Size, top: number): Layout {
  const caretRow = rowAt(draft, draft.caret, width);
  const rows = [caretRow];
  let above = rowAbove(draft, caretRow, width);
  let below = rowBelow(draft, caretRow, width);
  while (rows.length < height) {
    if (above && (above.next > top || !below)) {
      rows.unshift(above);
      above = rowAbove(draft, above, width);
    } else if (below) {
      rows.push(below);
      below = rowBelow(draft, below, width);
    } else break;
  }
  const caret = { x: columnOf(caretRow, draft.caret), y: rows.indexOf(caretRow) };
  return { rows, caret, hasMoreBelow: below !== undefined };
}

export function spansOf(row: EditorRow, selection?: Range): Span[] {
  const spans: { text: string; style?: Style }[] = [];
  for (const { shown, isChip, offset } of row.cells) {
    const isSelected = selection && offset >= selection.from && offset < selection.to;
    const style = isSelected ? SELECTED_STYLE : isChip ? CHIP_STYLE : undefined;
    const open = spans.at(-1);
    if (open && open.style === style) open.text += shown;
    else spans.push({ text: shown, style });
  }
  return spans;
}
