// The strip: a thread's heading for its sub-threads, and a row for each that waits.
import { Box, Spacer, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Verdict } from '../../question/answer.ts';
import type { Question } from '../../question/question.ts';
import { textWidth } from '../../screen/measure.ts';
import { oneLine } from '../../text/format.ts';
import { Clickable } from '../clickable.tsx';

export interface StripHeadingProps {
  readonly working: number;
  readonly waiting: number;
  /** The keys that open the first question. */
  readonly keys: string;
}

/** Says why a thread is still working, and how to reach the sub-threads that wait. */
export function StripHeading({ working, waiting, keys }: StripHeadingProps): ReactElement {
  const parts = [
    working > 0 && `${working} working`,
    waiting > 0 && `${waiting} waiting`,
    waiting > 0 && `${keys} to answer`,
  ];
  return (
    <Box marginTop={1}>
      <Text dimColor wrap="truncate-start">
        Sub-threads: {parts.filter(Boolean).join(' · ')}
      </Text>
    </Box>
  );
}

export type WaitingAction = Verdict | 'open';

export interface WaitingRowProps {
  readonly name: string;
  readonly question: Question;
  readonly width: number;
  readonly onAction: (action: WaitingAction) => void;
}

const VERDICTS: readonly WaitingAction[] = ['allow', 'deny'];
const GAP = 2;
const MARK = '! ';
const FRAME_WIDTH = VERDICTS.reduce((sum, verdict) => sum + GAP + verdict.length, MARK.length);

/** One sub-thread that waits for the user. It can be answered in a click only when the row shows all that is asked. */
export function WaitingRow({ name, question, width, onAction }: WaitingRowProps): ReactElement {
  const rest = `${question.asker ? ` › ${question.asker}` : ''} ${question.summary}`;
  const isWhole = question.summaryIsWhole === true && FRAME_WIDTH + textWidth(name + rest) <= width;
  return (
    <Box height={1}>
      <Clickable onClick={() => onAction('open')}>
        <Text wrap="truncate-end">
          <Text color="magenta">{MARK}</Text>
          <Text bold>{name}</Text>
          {isWhole ? rest : ` ${oneLine(rest)}`}
        </Text>
      </Clickable>
      <Spacer />
      {(isWhole ? VERDICTS : (['open'] as const)).map((action) => (
        <Clickable key={action} marginLeft={GAP} flexShrink={0} onClick={() => onAction(action)}>
          <Text underline>{action}</Text>
        </Clickable>
      ))}
    </Box>
  );
}
