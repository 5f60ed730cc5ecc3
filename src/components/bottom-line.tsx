// The bottom line's right corner: offline hosts, waiting sessions, the window and the help key.
import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { Clickable } from './clickable.tsx';

export interface CornerProps {
  /** The hosts that can't be reached. */
  readonly offline: string;
  readonly waiting: number;
  /** Such as `window 2/3 · zoom`, or nothing for one plain window. */
  readonly windowLabel: string;
  readonly helpKeys: string;
  readonly onRun: (commandId: string) => void;
}

interface Entry {
  readonly id: string;
  readonly text: string;
  readonly color?: 'red' | 'magenta';
}

const GAP = 3;

function entriesOf({ offline, waiting, windowLabel, helpKeys }: CornerProps): Entry[] {
  const entries: Entry[] = [
    { id: 'hosts', text: offline && `${offline} offline`, color: 'red' },
    { id: 'inbox', text: waiting > 0 ? `${waiting} waiting` : '', color: 'magenta' },
    { id: windowLabel.endsWith('zoom') ? 'zoom' : 'next-window', text: windowLabel },
    { id: 'help', text: helpKeys && `${helpKeys} help` },
  ];
  return entries.filter(({ text }) => text);
}

export const cornerWidth = (props: CornerProps): number =>
  entriesOf(props).reduce((sum, { text }) => sum + GAP + text.length, 0);

/** The right end of the bottom line. */
export function Corner(props: CornerProps): ReactElement {
  return (
    <Box height={1} justifyContent="flex-end">
      {entriesOf(props).map(({ id, text, color }) => (
        <Clickable key={id} marginLeft={GAP} flexShrink={0} onClick={() => props.onRun(id)}>
          <Text color={color} dimColor={!color}>
            {text}
          </Text>
        </Clickable>
      ))}
    </Box>
  );
}
