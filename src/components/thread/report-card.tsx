import { Box, type BoxProps, Text } from 'ink';
import type { ReactElement } from 'react';
import type { Color } from '../../screen/rows.ts';
import { markdownRows } from '../../screen/text/markdown.ts';
import { formatCount } from '../../text/format.ts';
import type { ReportEntry } from '../../thread/types.ts';
import { Clickable } from '../clickable.tsx';
import { Rows } from '../rows.tsx';

export interface ReportCardProps {
  readonly entries: readonly ReportEntry[];
  readonly width: number;
  readonly onGoTo: (entry: ReportEntry) => void;
  readonly onRead: (entry: ReportEntry) => void;
}

export const OUTCOME_MARKS: Record<ReportEntry['outcome'], { readonly text: string; readonly color: Color }> = {
  finished: { text: '●', color: 'green' },
  failed: { text: '✕', color: 'red' },
  stopped: { text: '■', color: 'yellow' },
  closed: { text: '○', color: 'gray' },
};

const PREVIEW_ROWS = 6;
/** More than those rows can hold, so that the rest of a long reply is never laid out. */
const PREVIEW_LENGTH = 2000;
/** A rule runs down each reply, so that no line of one can pass for another's heading. */
const LEFT_RULE: BoxProps = {
  borderStyle: 'single',
  borderDimColor: true,
  borderTop: false,
  borderRight: false,
  borderBottom: false,
};
const REPLY_INDENT = 4;

export function ReportCard({ entries, ...shared }: ReportCardProps): ReactElement {
  return (
    <Box flexDirection="column">
      <Text wrap="truncate-end">
        <Text color="magenta">◆</Text> <Text bold>Report from the sub-threads</Text>
      </Text>
      {entries.map((entry, index) => (
        <Entry key={index} entry={entry} {...shared} />
      ))}
    </Box>
  );
}

function Entry({
  entry,
  width,
  onGoTo,
  onRead,
}: Omit<ReportCardProps, 'entries'> & { entry: ReportEntry }): ReactElement {
  const { from, outcome, text, cut } = entry;
  const mark = OUTCOME_MARKS[outcome];
  const rows = markdownRows(text.slice(0, PREVIEW_LENGTH), Math.max(1, width - REPLY_INDENT));
  const hasMore = rows.length > PREVIEW_ROWS || text.length > PREVIEW_LENGTH;
  return (
    <>
      <Clickable marginLeft={2} alignSelf="flex-start" onClick={() => onGoTo(entry)}>
        <Text wrap="truncate-middle">
          <Text color={mark.color}>{mark.text}</Text> <Text underline>{from.name}</Text>
          <Text dimColor>{`  ${outcome}`}</Text>
        </Text>
      </Clickable>
      <Box marginLeft={2} paddingLeft={1} flexDirection="column" {...LEFT_RULE}>
        <Rows rows={rows.slice(0, PREVIEW_ROWS)} />
        {hasMore && (
          <Clickable alignSelf="flex-start" onClick={() => onRead(entry)}>
            <Text dimColor wrap="truncate-end">
              … <Text underline>read it all</Text>
              {cut && ` · cut for Claude at ${formatCount(text.length)} of ${formatCount(cut.fullLength)} characters`}
            </Text>
          </Clickable>
        )}
      </Box>
    </>
  );
}
