// The lines of lists and pickers.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth, truncate } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { DIM } from '../screen/text/spans.ts';
import { Clickable } from './clickable.tsx';
import { Spans } from './rows.tsx';

export interface ListLineProps {
  readonly left: readonly Span[];
  /** Stands at the right edge, and keeps its room when the line is cut. */
  readonly right?: readonly Span[];
  readonly onClick?: () => void;
}

/** One line of the sidebar or of a picker. */
export function ListLine({ left, right = [], onClick }: ListLineProps): ReactElement {
  return (
    <Clickable height={1} onClick={onClick}>
      <Box flexGrow={1}>
        <Spans spans={left} />
      </Box>
      {right.length > 0 && (
        <Box flexShrink={0} marginLeft={1}>
          <Spans spans={right} />
        </Box>
      )}
    </Clickable>
  );
}

export interface PickerLineProps {
  readonly label: string;
  readonly mark?: Span;
  readonly note?: string;
  readonly isSelected: boolean;
  /** Where the notes start, so that they line up. */
  readonly labelWidth: number;
  readonly onClick: () => void;
}

export function PickerLine({ label, mark, note = '', isSelected, labelWidth, onClick }: PickerLineProps): ReactElement {
  const shown = note ? truncate(label, labelWidth) : label;
  const left: Span[] = [
    { text: isSelected ? '▸ ' : '  ', style: { color: 'cyan' } },
    ...(mark ? [mark, { text: ' ' }] : []),
    { text: shown, style: { bold: isSelected } },
    { text: note && `${' '.repeat(Math.max(0, labelWidth - textWidth(shown)) + 2)}${note}`, style: DIM },
  ];
  return <ListLine left={left} onClick={onClick} />;
}
