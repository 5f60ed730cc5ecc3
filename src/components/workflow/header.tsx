// A run's header and progress bar, which its card and its view share.
import type { ReactElement } from 'react';
import { spansWidth, truncate } from '../../screen/measure.ts';
import type { Span } from '../../screen/rows.ts';
import { readableStyle } from '../../screen/text/spans.ts';
import { formatClock, oneLine } from '../../text/format.ts';
import { finishedCount } from '../../workflow/agents.ts';
import { progressText, tokensText } from '../../workflow/labels.ts';
import { elapsed } from '../../workflow/timeline.ts';
import type { Run, RunStatus } from '../../workflow/types.ts';
import { Spans } from '../rows.tsx';
import { BOLD, dim, dotted, failureBadge, RED, RUN_STYLES } from './styles.ts';

const MIN_NAME_WIDTH = 12;
const MAX_BAR_WIDTH = 60;

const STATUS_WORDS: Readonly<Record<RunStatus, string>> = {
  running: '',
  paused: 'paused',
  completed: 'completed',
  failed: 'script failed',
  stopped: 'stopped',
};

interface HeaderProps {
  readonly run: Run;
  readonly now: number;
  readonly width: number;
  readonly mark: Span;
}

/** A run's name and totals. Where it is narrow the tokens go first, then the clock. Failures and the status stay. */
export function Header({ run, now, width, mark }: HeaderProps): ReactElement {
  const name = oneLine(run.name);
  const progress = { text: progressText(run.counts) };
  const [tokens, clock] = [dim(tokensText(run.tokens)), dim(formatClock(elapsed(run, now)))];
  const ending = [
    failureBadge(run.counts.failed),
    { text: STATUS_WORDS[run.status], style: readableStyle(RUN_STYLES[run.status]) },
  ];
  const roomLeftBy = (facts: readonly Span[]): number => width - spansWidth([mark, ...facts]) - 2;
  const facts =
    [dotted([progress, tokens, clock, ...ending]), dotted([progress, clock, ...ending])].find(
      (fuller) => roomLeftBy(fuller) >= Math.min(name.length, MIN_NAME_WIDTH),
    ) ?? dotted([progress, ...ending]);
  const title = truncate(name, Math.max(roomLeftBy(facts), MIN_NAME_WIDTH / 2));
  return <Spans spans={[mark, { text: `${title}  `, style: BOLD }, ...facts]} />;
}

export const ProgressBar = ({ run, width }: Pick<HeaderProps, 'run' | 'width'>): ReactElement => (
  <Spans spans={[{ text: '  ' }, ...progressBarSpans(run, Math.max(0, Math.min(width - 2, MAX_BAR_WIDTH)))]} />
);

/** The bar. It ends green, or red if anything failed. A stopped run's is dashed, to read as neither without colour. */
export function progressBarSpans({ status, counts, agents }: Run, cells: number): readonly Span[] {
  const share = status === 'completed' ? 1 : finishedCount(counts) / Math.max(1, agents.length);
  const filled = Math.floor(share * cells);
  const [full, empty] = status === 'stopped' ? ['╍', '╌'] : ['━', '─'];
  const style = status === 'completed' && counts.failed > 0 ? RED : RUN_STYLES[status];
  const rest = empty.repeat(cells - filled);
  return [{ text: full.repeat(filled), style }, status === 'failed' ? { text: rest, style } : dim(rest)];
}
