// A run's tree of phases and agents, and the widths of its columns.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { textWidth } from '../../screen/measure.ts';
import type { Span } from '../../screen/rows.ts';
import { oneLine, plural } from '../../text/format.ts';
import { type AgentColumns, agentColumns, badgesOf, modelText } from '../../workflow/labels.ts';
import type { Line } from '../../workflow/outline.ts';
import type { AgentState, Counts, Run, WorkflowAgent } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { agentMark, BOLD, cell, dim, dotted, failureBadge, RED } from './styles.ts';

/** The width of the cursor and the agent's mark. */
export const TREE_INDENT = 4;

export interface TreeProps {
  readonly run: Run;
  readonly lines: readonly Line[];
  readonly now: number;
  readonly width: number;
  /** The index of the agent under the cursor. */
  readonly selected?: number;
  /** With the agent whose line was clicked, or with none for any other line. */
  readonly onOpen?: (agent?: WorkflowAgent) => void;
}

/** Agents under their phases. Its columns suit the whole run, so that they hold still as the lines change. */
export function Tree(props: TreeProps): ReactElement {
  const { run, now, width, selected } = props;
  const columns = columnsFor(run.agents, width - TREE_INDENT);
  const spansOf = (line: Line): readonly Span[] =>
    line.kind === 'agent'
      ? [...agentLabelSpans(line.agent, columns.label, selected), ...agentColumnSpans(line.agent, run, now, columns)]
      : otherSpans(line);
  return <Lines {...props} spansOf={spansOf} />;
}

type LinesProps = Pick<TreeProps, 'lines' | 'onOpen'> & { readonly spansOf: (line: Line) => readonly Span[] };

export const Lines = ({ lines, onOpen, spansOf }: LinesProps): ReactElement => (
  <Box flexDirection="column">
    {lines.map((line, y) => (
      <Clickable key={y} onClick={onOpen && (() => onOpen('agent' in line ? line.agent : undefined))}>
        <Spans spans={spansOf(line)} />
      </Clickable>
    ))}
  </Box>
);

export const cursor = (isSelected: boolean): Span => ({ text: isSelected ? '❯ ' : '  ', style: BOLD });

export function agentLabelSpans(
  { index, state, label }: WorkflowAgent,
  width: number,
  selected: number | undefined,
): Span[] {
  const isSelected = index === selected;
  return [
    cursor(isSelected),
    agentMark(state),
    { text: cell(oneLine(label), width), style: { inverse: isSelected, dim: state === 'queued' && !isSelected } },
  ];
}

function agentColumnSpans(agent: WorkflowAgent, run: Run, now: number, columns: Columns): Span[] {
  const cells = agentColumns(agent, run, now);
  const model = columns.model > 0 ? [cell(cells.model, columns.model)] : [];
  const numbers = (['tokens', 'tools', 'time'] as const)
    .filter((name) => columns[name] > 0)
    .map((name) => cells[name].padStart(columns[name]));
  const badges = columns.badges > 0 && cells.badges ? GAP + cells.badges : '';
  return [dim(['', ...model, ...numbers].join(GAP)), { text: badges, style: { color: 'magenta' } }];
}

export function otherSpans(line: Exclude<Line, { kind: 'agent' }>): readonly Span[] {
  switch (line.kind) {
    case 'phase': {
      const { title, agents } = line.group;
      const heading = title === undefined ? '  ' : `  ${oneLine(title)}  `;
      return [
        agents.length > 0 ? { text: heading, style: BOLD } : dim(heading),
        ...countSpans(line.folded, line.cached),
      ];
    }
    case 'note':
      return [{ text: `    ${line.text}`, style: line.agent.state === 'failed' ? RED : { dim: true } }];
    case 'more':
      return [dim(`  … ${plural(line.phases, 'more phase')}`)];
  }
}

function countSpans(counts: Counts, cached: number): Span[] {
  const countOf = (state: AgentState): string => (counts[state] > 0 ? `${counts[state]} ${state}` : '');
  const done = countOf('done') + (cached > 0 ? ` (${cached} cached)` : '');
  const others = (['running', 'queued', 'stopped'] as const).map(countOf);
  return dotted([failureBadge(counts.failed), ...[done, ...others].map(dim)]);
}

/** The width of each column. One that is dropped has none. */
export type Columns = Readonly<Record<keyof AgentColumns, number>>;

export const GAP = '  ';
/** A narrow pane drops them in this order. */
const DROP_ORDER = ['tools', 'model', 'tokens', 'badges', 'time'] as const;
/** A label is cut to this before any column is dropped. */
const MIN_LABEL_WIDTH = 14;
const MAX_LABEL_WIDTH = 48;
const MAX_MODEL_WIDTH = 16;
/** Numbers have room to grow, so that the columns hold still. */
const NUMBERS = { tokens: '999k'.length, tools: '99 tools'.length, time: '59:59'.length };

export function columnsFor(agents: readonly WorkflowAgent[], width: number): Columns {
  const label = labelWidth(agents);
  const models = [...new Set(agents.map(({ model }) => model))].map(modelText);
  const columns = {
    ...NUMBERS,
    model: Math.min(widest(models), MAX_MODEL_WIDTH),
    badges: widest(agents.map(badgesOf)),
  };
  const room = (): number => Object.values(columns).reduce((left, size) => left - (size && size + GAP.length), width);
  for (const name of DROP_ORDER) if (room() < Math.min(label, MIN_LABEL_WIDTH)) columns[name] = 0;
  return { ...columns, label: Math.max(1, Math.min(label, room())) };
}

export const labelWidth = (agents: readonly WorkflowAgent[]): number =>
  Math.min(widest(agents.map(({ label }) => label)), MAX_LABEL_WIDTH);

export const widest = (texts: readonly string[]): number =>
  texts.reduce((most, text) => Math.max(most, textWidth(text)), 0);
