// The long texts of a run or an agent, as rows.
import { BOLD, RED } from '../../components/workflow/styles.ts';
import { BLANK_ROW, type Row, type Style, textRow } from '../../screen/rows.ts';
import { allRows, indent } from '../../screen/text/chunk.ts';
import { markdownRows } from '../../screen/text/markdown.ts';
import { plainChunks } from '../../screen/text/plain.ts';
import { DIM, decoration } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';
import { oneLine } from '../../text/format.ts';
import { hasEnded } from '../../workflow/run.ts';
import type { AgentEntry, ReadResult, Run, RunReport } from '../../workflow/types.ts';

const INDENT = [decoration('  ')];
const HANGING = [decoration('    ')];
const OUTPUT_BAR = [decoration('    │ ', DIM)];
const OUTPUT_ROWS = 6;

export const LOADING: readonly Row[] = [textRow('  Loading…', DIM)];

export const section = (title: string, rows: readonly Row[]): Row[] => [textRow(title, BOLD), ...rows, BLANK_ROW];

export const bodyRows = (text: string, width: number, style?: Style): readonly Row[] =>
  allRows(plainChunks(text.trimEnd(), { style, first: INDENT, rest: INDENT }), width);

export const noteRows = (text: string, width: number): readonly Row[] => bodyRows(text, width, DIM);

export const scriptRows = (script: string | undefined, width: number): readonly Row[] =>
  script === undefined
    ? noteRows('Claude Code did not send the script.', width)
    : allRows(plainChunks(script, { language: 'javascript', first: INDENT, rest: INDENT }), width);

export function reportRows(run: Run, report: ReadResult<RunReport> | undefined, width: number): readonly Row[] {
  if (!hasEnded(run.status)) return noteRows('Claude Code writes the result and the log when the run ends.', width);
  const error = run.error ? section('Error', bodyRows(run.error, width, RED)) : [];
  if (!report) return [...error, ...LOADING];
  if ('problem' in report) return [...error, ...noteRows(report.problem, width)];
  const { result, logs } = report.value;
  return [
    ...error,
    ...section('Log', logs.length > 0 ? bodyRows(logs.join('\n'), width) : noteRows('It logged nothing.', width)),
    ...section('Result', result === null ? noteRows('It returned nothing.', width) : bodyRows(result, width)),
  ];
}

export function entryRows(entry: AgentEntry, width: number): readonly Row[] {
  switch (entry.kind) {
    case 'prompt':
      return wrapSpans([{ text: entry.text }], width, { first: [decoration('  ❯ ')], rest: HANGING });
    case 'failure':
      return wrapSpans([{ text: entry.text, style: RED }], width, { first: [decoration('  ✕ ', RED)], rest: HANGING });
    case 'text':
      return indent((room) => markdownRows(entry.text, room), width, INDENT);
    case 'call':
      return [
        { spans: [decoration('  ● ', DIM), { text: entry.name, style: BOLD }, { text: ` ${oneLine(entry.text)}` }] },
      ];
    case 'output':
    case 'error': {
      const style = entry.kind === 'error' ? RED : DIM;
      const rows = wrapSpans([{ text: entry.text.trimEnd(), style }], width, { first: OUTPUT_BAR, rest: OUTPUT_BAR });
      return rows.length > OUTPUT_ROWS ? [...rows.slice(0, OUTPUT_ROWS - 1), textRow('    │ …', DIM)] : rows;
    }
  }
}
