// Spans and rows inside Ink components.
import { Box, Text, type TextProps } from 'ink';
import type { ReactElement } from 'react';
import type { Row, Span } from '../screen/rows.ts';
import { linkSequence, safeLink } from '../screen/sgr.ts';
import { printable } from '../text/printable.ts';
import { Clickable } from './clickable.tsx';

export interface SpansProps {
  readonly spans: readonly Span[];
  readonly wrap?: TextProps['wrap'];
}

/** Styled text inside a component: one line, cut to fit, unless `wrap` says otherwise. */
export function Spans({ spans, wrap = 'truncate-end' }: SpansProps): ReactElement {
  return (
    <Text wrap={wrap}>
      {spans.map((span, index) => (
        <StyledText key={index} {...span} />
      ))}
    </Text>
  );
}

/** Rows that are already laid out, inside a component. Their targets stay clickable. */
export function Rows({ rows }: { readonly rows: readonly Row[] }): ReactElement {
  return (
    <Box flexDirection="column">
      {rows.map(({ spans, targets }, y) => (
        <Box key={y} height={1} flexShrink={0}>
          <Spans spans={spans} />
          {targets?.map(({ from, to, onClick }, index) => (
            <Clickable key={index} position="absolute" left={from} width={to - from} height={1} onClick={onClick} />
          ))}
        </Box>
      ))}
    </Box>
  );
}

function StyledText({ text, style = {} }: Span): ReactElement {
  const { color, bold, dim, italic, underline, inverse, strike } = style;
  const link = safeLink(style.link);
  return (
    <Text {...{ color, bold, italic, underline, inverse }} dimColor={dim} strikethrough={strike}>
      {link ? linkSequence(link) + printable(text) + linkSequence() : printable(text)}
    </Text>
  );
}
