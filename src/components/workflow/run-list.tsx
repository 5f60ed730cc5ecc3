// The list of runs.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Span } from '../../screen/rows.ts';
import { readableStyle } from '../../screen/text/spans.ts';
import { formatClock, oneLine } from '../../text/format.ts';
import type { Pill, RunStatus } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { cell, dim, failureBadge, RUN_STYLES, runMark } from './styles.ts';
import { cursor, GAP, widest } from './tree.tsx';

const MAX_NAME_SHARE = 0.25;
const WIDTH_FOR_ALL_COLUMNS = 60;
const STATUS_WIDTH = 'completed'.length;

export interface RunLine extends Pick<Pill, 'name' | 'finished' | 'total' | 'failed'> {
  readonly key: string;
  readonly status: RunStatus;
  /** The session, with its host if that is another machine. */
  readonly where: string;
  readonly elapsed: number;
}

interface RunListProps {
  readonly lines: readonly RunLine[];
  readonly selected?: string;
  readonly width: number;
  readonly onOpen?: (key: string) => void;
}

export function RunList({ lines, selected, width, onOpen }: RunListProps): ReactElement {
  const columnOf = (textOf: (line: RunLine) => string): ((line: RunLine) => string) => {
    const size = Math.min(widest(lines.map(textOf)), Math.max(1, Math.floor(width * MAX_NAME_SHARE)));
    return (line) => cell(textOf(line), size);
  };
  const name = columnOf((line) => oneLine(line.name));
  const where = columnOf((line) => oneLine(line.where));
  const progress = columnOf((line) => `${line.finished}/${line.total}`);
  const time = columnOf((line) => formatClock(line.elapsed));
  const isWide = width >= WIDTH_FOR_ALL_COLUMNS;
  const spansOf = (line: RunLine): Span[] => [
    cursor(line.key === selected),
    runMark(line.status),
    { text: name(line), style: { inverse: line.key === selected } },
    dim(GAP + where(line) + GAP),
    { text: isWide ? line.status.padEnd(STATUS_WIDTH) + GAP : '', style: readableStyle(RUN_STYLES[line.status]) },
    dim(progress(line) + GAP + (isWide ? time(line) + GAP : '')),
    failureBadge(line.failed),
  ];
  return (
    <Box flexDirection="column">
      {lines.map((line) => (
        <Clickable key={line.key} onClick={() => onOpen?.(line.key)}>
          <Spans spans={spansOf(line)} />
        </Clickable>
      ))}
    </Box>
  );
}
