import { Text } from 'ink';
import type { ReactElement } from 'react';
import { Clickable } from '../clickable.tsx';

interface ButtonProps {
  readonly label: string;
  /** The keys that do the same. */
  readonly hint?: string;
  readonly onClick?: () => void;
}

export const Button = ({ label, hint, onClick }: ButtonProps): ReactElement => (
  <Clickable onClick={onClick} flexShrink={0} marginLeft={2}>
    <Text wrap="truncate-end">
      <Text underline>{label}</Text>
      {hint && <Text dimColor> {hint}</Text>}
    </Text>
  </Clickable>
);
