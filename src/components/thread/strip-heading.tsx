import { Box, Text } from 'ink';
import type { ReactElement } from 'react';

export interface StripHeadingProps {
  readonly working: number;
  readonly waiting: number;
  /** The keys that open the first question. */
  readonly keys: string;
}

/** Says why a thread is still working, and how to reach the sub-threads that wait. */
export function StripHeading({ working, waiting, keys }: StripHeadingProps): ReactElement {
  const parts = [
    working > 0 && `${working} working`,
    waiting > 0 && `${waiting} waiting`,
    waiting > 0 && `${keys} to answer`,
  ];
  return (
    <Box marginTop={1}>
      <Text dimColor wrap="truncate-start">
        Sub-threads: {parts.filter(Boolean).join(' · ')}
      </Text>
    </Box>
  );
}
