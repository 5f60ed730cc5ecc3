// A pane's title bar.
import type { ReactElement } from 'react';
import { spansWidth, truncate } from '../screen/measure.ts';
import type { Span } from '../screen/rows.ts';
import { DIM, forWords } from '../screen/text/spans.ts';
import type { Status } from '../session/summary.ts';
import { Spans } from './rows.tsx';
import { STATUS_MARKS } from './status.ts';

export interface TitleFacts {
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
  readonly alarm?: string;
}

export interface PaneTitleProps extends TitleFacts {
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
  const withFacts = (dropped: number): Span[] => {
    const facts = factSpans(props, DROP_ORDER.slice(dropped));
    return facts.length > 0 ? [name, { text: ` ${line} `, style: lineStyle }, ...facts] : [name];
  };
  const left = DROP_ORDER.map((_, dropped) => withFacts(dropped)).find(
    (spans) => spansWidth([...spans, ...right]) + 2 <= width,
  ) ?? [name];
  const rule = ` ${line.repeat(Math.max(0, width - spansWidth([...left, ...right]) - 1))}`;
  return <Spans spans={[...left, { text: rule, style: lineStyle }, ...right]} />;
}

function factSpans(props: PaneTitleProps, kept: readonly (typeof SHOW_ORDER)[number][]): Span[] {
  return SHOW_ORDER.filter((fact) => kept.includes(fact) && props[fact]).flatMap((fact, index): Span[] => [
    { text: index > 0 ? ' · ' : '', style: DIM },
    { text: props[fact] ?? '', style: fact === 'mode' && props.isModeRisky ? { color: 'red' } : DIM },
  ]);
}

function statusSpans({ status, clock, alarm }: TitleFacts): Span[] {
  if (alarm) return [{ text: ` ? ${alarm}`, style: { color: 'red' } }];
  if (status === 'idle') return [];
  const { text, style } = STATUS_MARKS[status];
  return [
    { text: ` ${text}`, style },
    { text: ` ${clock ?? status}`, style: forWords(style) },
  ];
}
