import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Row, Span } from '../screen/rows.ts';
import { Rows, Spans } from './rows.tsx';

/** What a click on part of the band asks for. */
export type BandAction =
  | { readonly kind: 'press'; readonly row: number }
  /** Scrolls what there is to read, or turns the rows, by a page. */
  | { readonly kind: 'scroll' | 'turn'; readonly by: 1 | -1 };

export interface BandLine {
  readonly spans: readonly Span[];
  readonly hits?: readonly { readonly from: number; readonly to: number; readonly action: BandAction }[];
}

export interface BandPicture {
  /** The words at the two ends of the rule. The rule and the footer are the first things to go when room is short. */
  readonly rule?: { readonly left: string; readonly right: string };
  readonly body: readonly BandLine[];
  readonly footer?: Span;
}

export interface BandProps {
  readonly picture: BandPicture;
  readonly hasKeyboard: boolean;
  readonly onAction: (action: BandAction) => void;
}

/** A question and its rows, under a rule and over a line that names the next step. */
export function QuestionBand({ picture: { rule, body, footer }, hasKeyboard, onAction }: BandProps): ReactElement {
  const toRow = ({ spans, hits }: BandLine): Row => ({
    spans,
    targets: hits?.map(({ from, to, action }) => ({ from, to, onClick: () => onAction(action) })),
  });
  return (
    <Box flexDirection="column">
      {rule && <Rule {...rule} color={hasKeyboard ? 'cyan' : 'yellow'} />}
      <Rows rows={body.map(toRow)} />
      {footer && <Spans spans={[footer]} />}
    </Box>
  );
}

function Rule({ left, right, color }: NonNullable<BandPicture['rule']> & { readonly color: string }): ReactElement {
  const line = { borderStyle: 'single', borderBottom: false, borderLeft: false, borderRight: false } as const;
  return (
    <Box height={1}>
      {left && <Text color={color} wrap="truncate-end">{`─ ${left} `}</Text>}
      <Box flexGrow={1} borderColor={color} {...line} />
      {right && <Text color={color} wrap="truncate-end">{` ${right} ─`}</Text>}
    </Box>
  );
}
