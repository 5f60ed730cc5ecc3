// The band: the rule and the rows of a question.
import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Row, Span } from '../screen/rows.ts';

/** What a click on part of the band asks for. */
export type BandAction =
  | { readonly kind: 'press'; readonly row: number }
  /** Scrolls what there is to read, or turns the rows, by a page. */
  | { readonly kind: 'scroll' | 'turn'; readonly by: 1 | -1 };

export interface BandLine {
  readonly spans: readonly Span[];
  readonly hits?: readonly { readonly from: number; readonly to: number; readonly action: BandAction }[];
}

export interface BandContent {
  /** The words at the two ends of the rule. The rule and the footer are the first things to go when room is short. */
  readonly rule?: { readonly left: string; readonly right: string };
  readonly body: readonly BandLine[];
  readonly footer?: Span;
}

export interface BandRuleProps {
  readonly left: string;
  readonly right: string;
  readonly hasKeyboard: boolean;
}

/** The line over a question, with words at its two ends. */
export function BandRule({ left, right, hasKeyboard }: BandRuleProps): ReactElement {
  const color = hasKeyboard ? 'cyan' : 'magenta';
  const line = { borderStyle: 'single', borderBottom: false, borderLeft: false, borderRight: false } as const;
  return (
    <Box height={1}>
      {left && (
        <Text wrap="truncate-end">
          <Text color={color}>─</Text>
          {` ${left} `}
        </Text>
      )}
      <Box flexGrow={1} borderColor={color} {...line} />
      {right && (
        <Text wrap="truncate-end">
          {` ${right} `}
          <Text color={color}>─</Text>
        </Text>
      )}
    </Box>
  );
}

/** What stands under the rule. It is laid out already, and a trip through Ink would cost each key many times as much. */
export function bandRows({ body, footer }: BandContent, onAction: (action: BandAction) => void): Row[] {
  const toRow = ({ spans, hits }: BandLine): Row => ({
    spans,
    targets: hits?.map(({ from, to, action }) => ({ from, to, onClick: () => onAction(action) })),
  });
  return [...body.map(toRow), ...(footer ? [{ spans: [footer] }] : [])];
}
