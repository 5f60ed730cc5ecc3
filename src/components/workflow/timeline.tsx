// A run's timeline: a Gantt chart of its phases and agents.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Span, Style } from '../../screen/rows.ts';
import { formatClock, oneLine } from '../../text/format.ts';
import type { Line } from '../../workflow/outline.ts';
import { agentInterval, barOf, elapsed, groupInterval, type Interval } from '../../workflow/timeline.ts';
import { Spans } from '../rows.tsx';
import { AGENT_STYLES, BOLD, cell, dim } from './styles.ts';
import { agentLabelSpans, Lines, labelWidth, otherSpans, TREE_INDENT, type TreeProps, widest } from './tree.tsx';

const MAX_LABEL_SHARE = 0.3;

interface TimelineProps extends TreeProps {
  /** Its lines are only as many of the slowest agents as there is room for. */
  readonly isPartial?: boolean;
}

/** Where the time went: under an axis, a bar for each phase and agent, with dots for the time that it was queued. */
export function Timeline(props: TimelineProps): ReactElement {
  const { run, now, width, selected } = props;
  const total = elapsed(run, now);
  const [start, end] = [formatClock(0), formatClock(total)];
  const longest = Math.max(labelWidth(run.agents), widest(run.phases.map(({ title }) => title)));
  const labels = Math.max(1, Math.min(longest, Math.floor(width * MAX_LABEL_SHARE)));
  const lead = TREE_INDENT + labels + end.length + 4;
  const cells = Math.max(0, width - lead - 1);
  const shown = props.lines.filter(({ kind }) => kind === 'agent').length;
  const caption = props.isPartial && shown > 0 && shown < run.agents.length ? `  The ${shown} slowest` : '';

  const track = (interval: Interval, mark: string, style?: Style): Span[] => {
    const { before, waiting, working } = barOf(interval, total, cells);
    const time = interval.to > interval.from ? formatClock(interval.to - interval.from) : '';
    return [
      dim(`${time.padStart(end.length + 2)}  ${' '.repeat(before)}${'·'.repeat(waiting)}`),
      { text: mark.repeat(working), style },
    ];
  };

  const spansOf = (line: Line): readonly Span[] => {
    if (line.kind === 'agent') {
      const bar = track(agentInterval(line.agent, run, now), '━', AGENT_STYLES[line.agent.state]);
      return [...agentLabelSpans(line.agent, labels, selected), ...bar];
    }
    const interval = line.kind === 'phase' && groupInterval(line.group.agents, run, now);
    if (!interval) return otherSpans(line);
    const heading = cell(oneLine(line.group.title ?? 'All'), labels + 2);
    return [{ text: `  ${heading}`, style: BOLD }, ...track(interval, '─')];
  };

  return (
    <Box flexDirection="column">
      <Spans spans={[dim(`${cell(caption, lead - 1)} ${start} ${end.padStart(cells - start.length - 1)}`)]} />
      <Lines {...props} spansOf={spansOf} />
    </Box>
  );
}
