// The card of a report from sub-threads.
import { spansWidth, truncate, truncateSpans } from '../../screen/measure.ts';
import type { Color, Row, Span } from '../../screen/rows.ts';
import { allRows, indent } from '../../screen/text/chunk.ts';
import { tracedChunks } from '../../screen/text/markdown.ts';
import { DIM, decoration } from '../../screen/text/spans.ts';
import { formatCount } from '../../text/format.ts';
import type { ReportEntry } from '../../thread/types.ts';

export interface ReportActions {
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
const HEADING = [
  decoration('◆ ', { color: 'magenta' }),
  { text: 'Report from the sub-threads', style: { bold: true } },
];
const MARGIN = decoration('  ');
/** A rule runs down each reply, so that no line of one can pass for another's heading. */
const RULE = decoration('  │ ', DIM);

/** The card's rows. It is no component, since a trip through Ink would lose what a copy needs to find a source. */
export const reportRows = (entries: readonly ReportEntry[], width: number, actions: ReportActions): Row[] => [
  { spans: truncateSpans(HEADING, width) },
  ...entries.flatMap((entry) => [
    senderRow(entry, width, () => actions.onGoTo(entry)),
    ...replyRows(entry, width, () => actions.onRead(entry)),
  ]),
];

function senderRow({ from, outcome }: ReportEntry, width: number, onClick: () => void): Row {
  const { text, color } = OUTCOME_MARKS[outcome];
  const [mark, ending] = [decoration(`${text} `, { color }), { text: `  ${outcome}`, style: DIM }];
  const name = truncate(from.name, width - spansWidth([MARGIN, mark, ending]));
  return button(MARGIN, [mark, { text: name, style: { underline: true } }, ending], width, onClick);
}

function replyRows({ text, cut, narration }: ReportEntry, width: number, onClick: () => void): Row[] {
  const rows = indent((room) => allRows(tracedChunks(text.slice(0, PREVIEW_LENGTH)), room), width, [RULE]);
  if (rows.length <= PREVIEW_ROWS && text.length <= PREVIEW_LENGTH && !narration) return rows;
  const size = cut && ` · cut for Claude at ${formatCount(text.length)} of ${formatCount(cut.fullLength)} characters`;
  const more = [
    decoration('… ', DIM),
    decoration('read it all', { ...DIM, underline: true }),
    decoration(size ?? '', DIM),
  ];
  return [...rows.slice(0, PREVIEW_ROWS), button(RULE, more, width, onClick)];
}

function button(lead: Span, label: readonly Span[], width: number, onClick: () => void): Row {
  const spans = truncateSpans([lead, ...label], width);
  return { spans, targets: [{ from: spansWidth([lead]), to: spansWidth(spans), onClick }] };
}
