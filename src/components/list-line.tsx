// The lines of lists and pickers.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Span } from '../screen/rows.ts';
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
