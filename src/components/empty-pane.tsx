// The empty pane, which says what to press.
import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { CODE } from '../screen/text/spans.ts';
import { Clickable } from './clickable.tsx';

export interface EmptyPaneProps {
  /** What the pane is waiting for, if a session is on its way. */
  readonly waiting?: string;
  readonly isFocused: boolean;
  readonly folderKeys: string;
  /** Missing when there is no session to show. */
  readonly showKeys?: string;
  readonly helpKeys: string;
  readonly onRun: (commandId: string) => void;
}

export function EmptyPane({ waiting, isFocused, folderKeys, showKeys, helpKeys, onRun }: EmptyPaneProps): ReactElement {
  const offers = [
    { id: 'new-here', keys: 'Enter', text: 'Start a session here' },
    { id: 'new-in-folder', keys: folderKeys, text: 'Start one in another folder' },
    { id: 'show-here', keys: showKeys, text: 'Show an open session' },
    { id: 'help', keys: helpKeys, text: 'List the keys' },
  ].filter(({ keys }) => keys && !waiting);
  const keysWidth = Math.max(0, ...offers.map(({ keys = '' }) => keys.length)) + 2;
  return (
    <Box flexDirection="column">
      <Box marginBottom={1}>
        <Text bold={isFocused}>{waiting ?? 'No session in this pane'}</Text>
      </Box>
      {offers.map(({ id, keys = '', text }) => (
        <Clickable key={id} onClick={() => onRun(id)}>
          <Text wrap="truncate-end">
            <Text {...CODE}>{keys.padEnd(keysWidth)}</Text>
            {text}
          </Text>
        </Clickable>
      ))}
    </Box>
  );
}
