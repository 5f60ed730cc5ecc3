import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { Clickable } from '../clickable.tsx';

interface TabsProps<Name extends string> {
  readonly tabs: readonly Name[];
  readonly current: Name;
  readonly width: number;
  readonly onTab?: (tab: Name) => void;
}

/** A row of tabs. Where they don't all fit, the current one comes first and is followed by the next. */
export function Tabs<Name extends string>({ tabs, current, width, onTab }: TabsProps<Name>): ReactElement {
  const fits = tabs.reduce((used, tab) => used + tab.length + 2, 1) <= width;
  const at = tabs.indexOf(current);
  const shown = fits ? tabs : [...tabs, ...tabs].slice(at, at + 2);
  return (
    <Box flexShrink={0} paddingLeft={1}>
      {shown.map((tab) => (
        <Clickable key={tab} flexShrink={0} onClick={() => onTab?.(tab)}>
          <Text wrap="truncate-end" bold={tab === current} dimColor={tab !== current}>
            {tab === current ? `[${tab}]` : ` ${tab} `}
          </Text>
        </Clickable>
      ))}
    </Box>
  );
}
