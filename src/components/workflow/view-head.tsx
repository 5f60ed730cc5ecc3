// The tops of the run view and the agent view, and their tabs.
import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { readableStyle } from '../../screen/text/spans.ts';
import { oneLine } from '../../text/format.ts';
import { agentColumns } from '../../workflow/labels.ts';
import type { AgentState, Run, WorkflowAgent } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { RunButtons, type RunButtonsProps } from './card.tsx';
import { Header, ProgressBar } from './header.tsx';
import { AGENT_STYLES, agentMark, BOLD, dim, dotted, runMark } from './styles.ts';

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

interface AgentHeadProps {
  readonly run: Run;
  readonly agent: WorkflowAgent;
  readonly now: number;
}

/** All that is known of an agent, on as many lines as that takes. */
export function AgentHead({ run, agent, now }: AgentHeadProps): ReactElement {
  const { label, model, tokens, tools, time, badges } = agentColumns(agent, run, now);
  const phase = oneLine(run.phases.find(({ index }) => index === agent.phase)?.title ?? '');
  const facts = [phase, model, tokens && `${tokens} tokens`, tools, time, badges, oneLine(agent.retryReason ?? '')];
  const state = { text: agent.state, style: readableStyle(AGENT_STYLES[agent.state]) };
  const title = [agentMark(agent.state), { text: `${label}  `, style: BOLD }];
  return <Spans wrap="wrap" spans={[...title, ...dotted([state, ...facts.map(dim)])]} />;
}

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
