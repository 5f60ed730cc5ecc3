// The pills of running workflows, on the bottom line.
import { Box } from 'ink';
import type { ReactElement } from 'react';
import { spansWidth, truncate } from '../../screen/measure.ts';
import type { Span } from '../../screen/rows.ts';
import { readableStyle } from '../../screen/text/spans.ts';
import { oneLine, plural } from '../../text/format.ts';
import type { Pill } from '../../workflow/types.ts';
import { Clickable } from '../clickable.tsx';
import { Spans } from '../rows.tsx';
import { ACTION, dim, dotted, failureBadge, RUN_STYLES, runMark } from './styles.ts';

const PILL_GAP = 3;
const MAX_WORD_WIDTH = 20;

export interface PillBarProps {
  readonly pills: readonly Pill[];
  readonly width: number;
  /** With the pill's position in `pills`. */
  readonly onPill?: (position: number) => void;
  readonly onMore?: () => void;
}

export function PillBar({ pills, width, onPill, onMore }: PillBarProps): ReactElement {
  const shown = fitPills(pills, width);
  return (
    <Box columnGap={PILL_GAP} overflow="hidden">
      {shown.map((spans, position) => (
        <Clickable key={position} flexShrink={0} onClick={() => onPill?.(position)}>
          <Spans spans={spans} />
        </Clickable>
      ))}
      {shown.length < pills.length && (
        <Clickable onClick={onMore}>
          <Spans spans={moreSpans(pills.length, shown.length)} />
        </Clickable>
      )}
    </Box>
  );
}

/** As many whole pills as fit beside the count of the others. Only a lone one gives up its phase to stay. */
function fitPills(pills: readonly Pill[], width: number): readonly (readonly Span[])[] {
  const fits = (shown: readonly (readonly Span[])[]): boolean => {
    const parts = shown.length < pills.length ? [...shown, moreSpans(pills.length, shown.length)] : shown;
    return spansWidth(parts.flat()) + PILL_GAP * (parts.length - 1) <= width;
  };
  const whole = pills.map(pillSpans);
  const lone = pills.slice(0, 1).map((pill) => pillSpans({ ...pill, phase: null }));
  return [lone, ...whole.map((_, last) => whole.slice(0, last + 1))].findLast(fits) ?? [];
}

export function pillSpans({ name, phase, finished, total, failed, paused }: Pill): readonly Span[] {
  const word = (text: string): string => truncate(oneLine(text), MAX_WORD_WIDTH);
  const stage = paused ? { text: 'paused', style: readableStyle(RUN_STYLES.paused) } : dim(word(phase ?? ''));
  const facts = dotted([{ text: word(name) }, stage, dim(`${finished}/${total}`), failureBadge(failed)]);
  return [runMark(paused ? 'paused' : 'running'), ...facts];
}

const moreSpans = (total: number, shown: number): readonly Span[] =>
  shown > 0
    ? [{ text: `+${total - shown} more`, style: ACTION }]
    : [runMark('running'), { text: plural(total, 'run'), style: ACTION }];
