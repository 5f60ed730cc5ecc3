// The page that shows a session's checklist and plan.
import { STATUS_MARKS } from '../../components/status.ts';
import { BLANK_ROW, type Row, type Span, textRow } from '../../screen/rows.ts';
import { markdownRows } from '../../screen/text/markdown.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';
import type { ChecklistEntry } from '../../session/state.ts';
import type { SessionContext } from '../commands/command.ts';
import type { Session } from '../model/session.ts';
import { subThreadsOf } from '../model/session-list.ts';
import { Reader } from '../overlays/reader.ts';

const MARKS: Readonly<Record<ChecklistEntry['status'], Span>> = {
  pending: STATUS_MARKS.idle,
  in_progress: STATUS_MARKS.working,
  completed: { text: '✓', style: { color: 'green' } },
};

/** The live checklist and plan of a session, and of its sub-threads. */
export function showChecklist({ ui, session }: SessionContext): void {
  const sessions = [session, ...subThreadsOf(ui.hosts, session)];
  const watches = sessions.map((each) => each.watch());
  const rows = (width: number): Row[] => sessions.flatMap((each) => [BLANK_ROW, ...sessionRows(each, width)]);
  const unwatch = (): void => {
    for (const stop of watches) stop();
  };
  ui.overlays.open(new Reader('Tasks', rows, unwatch));
}

function sessionRows({ name, state }: Session, width: number): Row[] {
  const { checklist = [], plan } = state ?? {};
  const done = checklist.filter(({ status }) => status === 'completed').length;
  const heading: Row = {
    spans: [
      { text: name, style: { bold: true } },
      { text: checklist.length > 0 ? `  ${done}/${checklist.length} done` : '', style: DIM },
    ],
  };
  if (checklist.length === 0 && !plan) return [heading, textRow('  No checklist or plan yet.', DIM)];
  const entries = checklist.flatMap(({ subject, status }) =>
    wrapSpans([{ text: subject, style: status === 'completed' ? DIM : undefined }], width, {
      first: [{ text: '  ' }, MARKS[status], { text: ' ' }],
      rest: [{ text: '    ' }],
    }),
  );
  return [heading, ...entries, ...(plan ? [BLANK_ROW, textRow('The plan', DIM), ...markdownRows(plan, width)] : [])];
}
