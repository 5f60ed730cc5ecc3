// A task's status lines.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { formatClock, oneLine, plural } from '../../text/format.ts';
import { tokensText } from '../../workflow/labels.ts';
import { elapsed } from '../../workflow/timeline.ts';
import type { Task } from '../../workflow/types.ts';
import { Button } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { dim, dotted, RED, runMark } from './styles.ts';

export interface TaskStatusProps {
  readonly task: Task;
  readonly now: number;
  /** The last line that a running command wrote. */
  readonly output?: string;
  readonly onOpen?: () => void;
  readonly onStop?: () => void;
}

/** A subagent or a background command, under the tool call that started it. */
export function TaskStatus({ task, now, output, onOpen, onStop }: TaskStatusProps): ReactElement {
  const facts = dotted([
    { text: task.status },
    dim(formatClock(elapsed(task, now))),
    dim(task.tokens ? tokensText(task.tokens) : ''),
    dim(task.toolCalls ? plural(task.toolCalls, 'tool') : ''),
  ]);
  const isRunning = task.status === 'running';
  const notes = (isRunning ? [...task.recent, output] : [task.summary]).flatMap((note) => note || []);
  return (
    <Box flexDirection="column" paddingLeft={2}>
      <Box overflow="hidden">
        <Spans spans={[runMark(task.status), ...facts]} />
        {onOpen && <Button label="Open" onClick={onOpen} />}
        {isRunning && <Button label="Stop" onClick={onStop} />}
      </Box>
      {notes.map((note, y) => (
        <Spans key={y} spans={[{ ...dim(`  ${oneLine(note)}`), ...(task.status === 'failed' && { style: RED }) }]} />
      ))}
    </Box>
  );
}
