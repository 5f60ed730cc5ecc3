// The transcript's own last row, which says what mode it is in or that more follows.
import { spansWidth, truncateSpans } from '../../../../screen/measure.ts';
import type { Row, Span, View } from '../../../../screen/rows.ts';
import { DIM, decoration } from '../../../../screen/text/spans.ts';
import { oneLine } from '../../../../text/format.ts';
import { printable } from '../../../../text/printable.ts';
import { clickable } from './items/pieces.ts';
import type { Search } from './search/search.ts';

const LEAST_FIELD_WIDTH = 20;

export const moreBelowRow = (onClick: () => void): Row =>
  clickable([decoration(' ↓ More below ', { inverse: true }), decoration(' Ctrl+End', DIM)], onClick);

export function copyModeRow(search: Search | undefined, isSelecting: boolean, width: number): Row {
  const badge = decoration(search ? ` Find: ${printable(oneLine(search.query, 20))} ` : ' Copy ', { inverse: true });
  const keys = isSelecting
    ? 'Enter copies · Esc clears'
    : `q leaves · ${search ? 'n next · N back · ' : ''}Space selects · Tab, Enter click`;
  return { spans: truncateSpans([badge, ...remarkSpans(search), decoration(` ${keys}`, DIM)], width) };
}

export function searchFieldView(search: Search, width: number): View {
  const note = search.remark ? remarkSpans(search) : [decoration(' ↑↓ step · Enter stays · Esc leaves', DIM)];
  const shown = truncateSpans(note, width - LEAST_FIELD_WIDTH);
  const room = width - spansWidth(shown);
  const { rows, cursor } = search.field.draw(
    { width: room, height: 1 },
    { prompt: 'Find: ', promptStyle: { bold: true } },
  );
  const spans = rows[0]?.spans ?? [];
  const padding = decoration(' '.repeat(Math.max(0, room - spansWidth(spans))));
  return { rows: [{ spans: [...spans, padding, ...shown] }], cursor };
}

const remarkSpans = (search: Search | undefined): Span[] =>
  search?.remark ? [decoration(` ${search.remark}`, { bold: true })] : [];
