import type { ReactElement } from 'react';
import { textWidth, truncate } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { DIM } from '../screen/text/spans.ts';
import { ListLine } from './list-line.tsx';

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
