import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Span } from '../../screen/rows.ts';
import { oneLine, plural } from '../../text/format.ts';
import { cellsOf } from '../../workflow/labels.ts';
import type { Line } from '../../workflow/outline.ts';
import type { AgentState, Counts, Run, WorkflowAgent } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { type Columns, columnsFor, GAP } from './columns.ts';
import { agentMark, BOLD, cell, dim, dotted, failureBadge, RED } from './look.ts';

/** The cursor's place and the agent's mark. */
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
      ? [...agentLead(line.agent, columns.label, selected), ...agentFacts(line.agent, run, now, columns)]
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

export function agentLead({ index, state, label }: WorkflowAgent, width: number, selected: number | undefined): Span[] {
  const isSelected = index === selected;
  return [
    cursor(isSelected),
    agentMark(state),
    { text: cell(oneLine(label), width), style: { inverse: isSelected, dim: state === 'queued' && !isSelected } },
  ];
}

function agentFacts(agent: WorkflowAgent, run: Run, now: number, columns: Columns): Span[] {
  const cells = cellsOf(agent, run, now);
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
