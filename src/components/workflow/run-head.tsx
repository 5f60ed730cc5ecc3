import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import type { AgentState, Run } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { Steer, type SteerProps } from './card.tsx';
import { Header, Rail } from './header.tsx';
import { runMark } from './look.ts';

export const TABS = ['Agents', 'Timeline', 'Result', 'Script'] as const;
export type Tab = (typeof TABS)[number];

interface RunHeadProps extends SteerProps {
  readonly run: Run;
  readonly now: number;
  readonly width: number;
  readonly tab: Tab;
  /** The one state whose agents are listed. */
  readonly only?: AgentState;
  /** What the session is waiting for the user to answer. */
  readonly waiting?: string;
  readonly onTab?: (tab: Tab) => void;
  readonly onWaiting?: () => void;
}

/** The top of the run view. */
export function RunHead(props: RunHeadProps): ReactElement {
  const { run, now, width, tab, only, waiting } = props;
  return (
    <Box flexDirection="column">
      <Header run={run} now={now} width={width} mark={runMark(run.status)} />
      <Rail run={run} width={width} />
      <Box overflow="hidden">
        <Tabs tabs={TABS} current={tab} onTab={props.onTab} />
        {only && <Spans spans={[{ text: `  only ${only}`, style: { color: 'yellow' } }]} />}
        <Steer {...props} />
      </Box>
      {waiting && (
        <Clickable onClick={props.onWaiting}>
          <Spans spans={[{ text: `! ${waiting}`, style: { color: 'yellow' } }]} />
        </Clickable>
      )}
    </Box>
  );
}

interface TabsProps<Name extends string> {
  readonly tabs: readonly Name[];
  readonly current: Name;
  readonly onTab?: (tab: Name) => void;
}

export const Tabs = <Name extends string>({ tabs, current, onTab }: TabsProps<Name>): ReactElement => (
  <Box flexShrink={0} paddingLeft={1}>
    {tabs.map((tab) => (
      <Clickable key={tab} flexShrink={0} onClick={() => onTab?.(tab)}>
        <Text wrap="truncate-end" bold={tab === current} dimColor={tab !== current}>
          {tab === current ? `[${tab}]` : ` ${tab} `}
        </Text>
      </Clickable>
    ))}
  </Box>
);
