// A pane's title bar.
import type { ReactElement } from 'react';
import { spansWidth, truncate } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { DIM, readableStyle } from '../screen/text/spans.ts';
import type { Status } from '../session/summary.ts';
import { Spans } from './rows.tsx';
import { STATUS_MARKS } from './status.ts';

export interface TitleInfo {
  readonly name: string;
  readonly model?: string;
  readonly mode?: string;
  readonly isModeRisky?: boolean;
  readonly context?: string;
  readonly cost?: string;
  /** What pays for the session. */
  readonly credential?: string;
  readonly status: Status;
  /** How long the turn has run. */
  readonly clock?: string;
  /** Why the status can't be relied on. It is shown instead of the status. */
  readonly warning?: string;
}

export interface PaneTitleProps extends TitleInfo {
  readonly width: number;
  readonly isFocused: boolean;
}

/** In a narrow pane, the first of these goes first. */
const DROP_ORDER = ['credential', 'cost', 'context', 'model', 'mode'] as const;
const SHOW_ORDER = ['model', 'mode', 'context', 'cost', 'credential'] as const;

export function PaneTitle(props: PaneTitleProps): ReactElement {
  const { width, isFocused } = props;
  const line = isFocused ? '━' : '─';
  const lineStyle = isFocused ? ({ color: 'cyan' } as const) : DIM;
  const right = statusSpans(props);
  const name: Span = {
    text: truncate(props.name, Math.max(4, width - spansWidth(right) - 2)),
    style: { bold: isFocused },
  };
  const withFields = (dropped: number): Span[] => {
    const fields = fieldSpans(props, DROP_ORDER.slice(dropped));
    return fields.length > 0 ? [name, { text: ` ${line} `, style: lineStyle }, ...fields] : [name];
  };
  const left = DROP_ORDER.map((_, dropped) => withFields(dropped)).find(
    (spans) => spansWidth([...spans, ...right]) + 2 <= width,
  ) ?? [name];
  const rule = ` ${line.repeat(Math.max(0, width - spansWidth([...left, ...right]) - 1))}`;
  return <Spans spans={[...left, { text: rule, style: lineStyle }, ...right]} />;
}

function fieldSpans(props: PaneTitleProps, kept: readonly (typeof SHOW_ORDER)[number][]): Span[] {
  return SHOW_ORDER.filter((field) => kept.includes(field) && props[field]).flatMap((field, index): Span[] => [
    { text: index > 0 ? ' · ' : '', style: DIM },
    { text: props[field] ?? '', style: field === 'mode' && props.isModeRisky ? { color: 'red' } : DIM },
  ]);
}

function statusSpans({ status, clock, warning }: TitleInfo): Span[] {
  if (warning) return [{ text: ` ? ${warning}`, style: { color: 'red' } }];
  if (status === 'idle') return [];
  const { text, style } = STATUS_MARKS[status];
  return [
    { text: ` ${text}`, style },
    { text: ` ${clock ?? status}`, style: readableStyle(style) },
  ];
}
