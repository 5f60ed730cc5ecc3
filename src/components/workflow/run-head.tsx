import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { AgentState, Run } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { RunButtons, type RunButtonsProps } from './card.tsx';
import { Header, ProgressBar } from './header.tsx';
import { BOLD, runMark } from './look.ts';
import { Tabs } from './tabs.tsx';

export const TABS = ['Agents', 'Timeline', 'Result', 'Script'] as const;
export type Tab = (typeof TABS)[number];

const WIDTH_FOR_BUTTONS = 64;

interface RunHeadProps extends RunButtonsProps {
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
  const filter = `  only ${only}`;
  return (
    <Box flexDirection="column">
      <Header run={run} now={now} width={width} mark={runMark(run.status)} />
      <ProgressBar run={run} width={width} />
      <Box overflow="hidden">
        <Tabs tabs={TABS} current={tab} width={width - (only ? filter.length : 0)} onTab={props.onTab} />
        {only && <Spans spans={[{ text: filter, style: BOLD }]} />}
        {width >= WIDTH_FOR_BUTTONS && <RunButtons {...props} />}
      </Box>
      {waiting && (
        <Clickable onClick={props.onWaiting}>
          <Spans spans={[{ text: `! ${waiting}`, style: { color: 'magenta' } }]} />
        </Clickable>
      )}
    </Box>
  );
}
