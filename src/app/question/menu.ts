// Draws a question's choices.
import type { BandLine } from '../../components/band.tsx';
import type { Selection } from '../../gate/machine.ts';
import { rowName } from '../../question/answer.ts';
import { isTickable, type MenuRow, menuRows, type Progress } from '../../question/progress.ts';
import type { Choice, Step } from '../../question/question.ts';
import { spansWidth, textWidth, truncateSpans } from '../../screen/measure.ts';
import type { Span, Style } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { wrapSpans } from '../../screen/text/wrap.ts';

export interface MenuState {
  readonly step: Step;
  readonly progress: Progress;
  readonly hasKeyboard: boolean;
  /** Set for a gate, whose rows are picked before they are sent. */
  readonly selection?: Selection;
}

const GUTTER = 2;
const NAME_GAP = 2;
/** A longer name runs on into its text instead of pushing every row's text aside. */
const NAME_SHARE = 1 / 5;
const QUEUED: Span = { text: ' · queued', style: { bold: true } };

/** The lines of each row. Their number never depends on the cursor or a pick, so no row moves between two clicks. */
export function menuBlocks(state: MenuState, width: number): BandLine[][] {
  const rows = menuRows(state.step);
  const widths = rows.map((row) => textWidth(nameOf(row, state)));
  const column = Math.max(0, ...widths.filter((name) => name <= width * NAME_SHARE)) + NAME_GAP;
  return rows.map((row, index) =>
    rowLines(row, index, state, column, width).map((spans) => ({
      spans,
      hits: [{ ...textRange(spans), action: { kind: 'press', row: index } }],
    })),
  );
}

/** The columns of a line's own text. A click on the blank space beside it may only be meant to focus the window. */
function textRange(spans: readonly Span[]): { from: number; to: number } {
  const text = spans.map((span) => span.text).join('');
  return { from: Math.max(GUTTER, text.search(/\S/)), to: textWidth(text.trimEnd()) };
}

function rowLines(row: MenuRow, index: number, state: MenuState, column: number, width: number): (readonly Span[])[] {
  const name = nameOf(row, state);
  const padding = column - textWidth(name);
  const label = { text: name + ' '.repeat(Math.max(NAME_GAP, padding)), style: nameStyle(row) };
  const mark = markOf(row, index, state);
  const text = textOf(row, state, state.hasKeyboard && index === state.progress.cursor);
  const indent = [{ text: ' '.repeat(GUTTER + column) }];
  const head =
    padding >= NAME_GAP
      ? wrapSpans(text, width, { first: [mark, label], rest: indent })
      : wrapSpans([label, ...text], width, { first: [mark], rest: indent });

  const detail = row.kind === 'choice' ? row.choice.detail : row.kind === 'typed' && row.typed.detail;
  const below = detail ? wrapSpans([{ text: detail, style: DIM }], width, { first: indent, rest: indent }) : [];
  const queuedLine = row.kind === 'choice' && row.choice.key === state.selection?.held ? head.length - 1 : -1;
  return [...head, ...below].map(({ spans }, line) =>
    line === queuedLine ? [...truncateSpans(spans, width - spansWidth([QUEUED])), QUEUED] : spans,
  );
}

function nameOf(row: MenuRow, { selection }: MenuState): string {
  if (row.kind === 'choice') return selection ? rowName(row.choice) : row.choice.key;
  return row.kind === 'typed' ? row.typed.label : '↵';
}

const nameStyle = (row: MenuRow): Style => (row.kind === 'typed' ? DIM : { bold: true });

function markOf(row: MenuRow, index: number, { progress, selection, hasKeyboard }: MenuState): Span {
  const isPicked = row.kind === 'choice' && row.choice.key === (selection?.held ?? selection?.picked);
  if (isPicked) return { text: '● ', style: { color: 'green' } };
  if (index === progress.cursor) return { text: '▸ ', style: hasKeyboard ? { bold: true } : DIM };
  return { text: ' '.repeat(GUTTER) };
}

function textOf(row: MenuRow, { step, progress }: MenuState, bold: boolean): Span[] {
  if (row.kind === 'typed') return [{ text: row.typed.description, style: DIM }];
  if (row.kind === 'done') return [{ text: 'Done', style: progress.ticked.length > 0 ? { bold } : DIM }];
  const box = progress.ticked.includes(row.choice.key) ? '[x] ' : '[ ] ';
  return [...(isTickable(step, row.choice) ? [{ text: box }] : []), ...choiceSpans(row.choice, bold)];
}

function choiceSpans({ head, tail, cue, holder, struck, recommended }: Choice, bold: boolean): Span[] {
  const optional = (lead: string, text: string | undefined, style: Style): Span[] =>
    text ? [{ text: lead + text, style }] : [];
  return [
    { text: head, style: { bold, strike: struck } },
    ...optional(' — ', tail, { italic: true, strike: struck }),
    ...optional(' · ', cue, { color: 'magenta' }),
    ...optional(' · ', holder, DIM),
    ...optional(' ', recommended ? '(recommended)' : undefined, { bold: true }),
  ];
}
