import type { BandLine } from '../../../../components/band.tsx';
import { textWidth } from '../../../../screen/measure.ts';
import { DIM } from '../../../../screen/text/spans.ts';

export interface Pager {
  readonly kind: 'scroll' | 'turn';
  readonly hasPrevious: boolean;
  readonly hasNext: boolean;
  /** The back button, the forward button and the position, from the fullest wording to the shortest. */
  readonly wordings: readonly (readonly [string, string, string])[];
}

const INDENT = '  ';

/** The line under something that goes on, with a button for each way. */
export function pagerLine({ kind, hasPrevious, hasNext, wordings }: Pager, width: number): BandLine {
  const fitting = wordings.find((words) => textWidth(INDENT + words.join(' ')) <= width);
  const [previous = '', next = '', position = ''] = fitting ?? wordings.at(-1) ?? [];
  const between = INDENT.length + textWidth(previous);
  const live = { bold: true };
  return {
    spans: [
      { text: `${INDENT}${previous} `, style: hasPrevious ? live : DIM },
      { text: next, style: hasNext ? live : DIM },
      { text: ` ${position}`, style: DIM },
    ],
    hits: [
      { from: 0, to: between, action: { kind, by: -1 } },
      { from: between + 1, to: between + 1 + textWidth(next), action: { kind, by: 1 } },
    ],
  };
}
