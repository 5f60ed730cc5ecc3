// The styles, marks and span helpers of the workflow components.
import { textWidth, truncate } from '../../screen/measure.ts';
import type { Span, Style } from '../../screen/rows.ts';
import { DIM } from '../../screen/text/spans.ts';
import { AGENT_MARKS, RUN_MARKS } from '../../workflow/labels.ts';
import type { AgentState, RunStatus } from '../../workflow/types.ts';

export const RED: Style = { color: 'red' };
export const BOLD: Style = { bold: true };
export const ACTION: Style = { underline: true };

export const AGENT_STYLES: Readonly<Record<AgentState, Style>> = {
  queued: DIM,
  running: { color: 'cyan' },
  done: { color: 'green' },
  failed: RED,
  stopped: { color: 'yellow' },
};

export const RUN_STYLES: Readonly<Record<RunStatus, Style>> = {
  running: AGENT_STYLES.running,
  paused: AGENT_STYLES.stopped,
  completed: AGENT_STYLES.done,
  failed: AGENT_STYLES.failed,
  stopped: AGENT_STYLES.stopped,
};

export const agentMark = (state: AgentState): Span => ({ text: `${AGENT_MARKS[state]} `, style: AGENT_STYLES[state] });

export const runMark = (status: RunStatus): Span => ({ text: `${RUN_MARKS[status]} `, style: RUN_STYLES[status] });

export const dim = (text: string): Span => ({ text, style: DIM });

export const failureBadge = (failed: number): Span => ({ text: failed > 0 ? `${failed} failed` : '', style: RED });

/** The spans that have any text, with dots between them. */
export const dotted = (spans: readonly Span[]): Span[] =>
  spans.filter(({ text }) => text).flatMap((span, index) => (index > 0 ? [dim(' · '), span] : [span]));

/** Exactly `width` cells of a text. */
export function cell(text: string, width: number): string {
  const cut = truncate(text, width);
  return cut + ' '.repeat(Math.max(0, width - textWidth(cut)));
}
