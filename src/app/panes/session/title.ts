import type { TitleInfo } from '../../../components/pane-title.tsx';
import { parseLine } from '../../../screen/parts/parse.ts';
import type { Row } from '../../../screen/rows.ts';
import type { Meters, PermissionMode, SessionState } from '../../../session/state.ts';
import { formatClock, formatCount, shortModel } from '../../../text/format.ts';
import { sessionLabel } from '../../model/session.ts';
import type { Pane } from '../../ui.ts';

export const MODE_NAMES: Readonly<Record<PermissionMode, string>> = {
  default: 'asks first',
  acceptEdits: 'accepts edits',
  plan: 'plan mode',
  auto: 'auto mode',
  dontAsk: 'never asks',
  bypassPermissions: 'bypasses permissions',
};

export function titleOf({ ui, session }: Pane): TitleInfo {
  const { summary, state, link } = session;
  const meters = state?.meters;
  const isUp = link.status.state === 'up';
  const since = isUp && summary.status === 'working' && !summary.isSilent ? state?.turn?.startedAt : undefined;
  return {
    name: sessionLabel(session),
    model: [meters?.model && shortModel(meters.model), summary.info.effort, meters?.isFast && 'fast']
      .filter(Boolean)
      .join(' '),
    mode: meters?.mode && MODE_NAMES[meters.mode],
    isModeRisky: meters?.mode === 'bypassPermissions',
    context: meters && contextText(meters),
    cost: meters?.cost ? `$${meters.cost.toFixed(2)}` : undefined,
    // Only its kind: the account's address is no thing to keep on a screen.
    credential: meters?.credential?.replace(/ \(.*/, ''),
    status: summary.status,
    clock: since === undefined ? undefined : formatClock(ui.clock(session) - since),
    warning: isUp ? (summary.isSilent ? `silent, ${ui.hint('restart')}` : undefined) : 'offline',
  };
}

/** The size of the window is known only once a turn has ended. */
function contextText({ contextTokens, contextWindow }: Meters): string | undefined {
  if (!contextTokens) return undefined;
  return contextWindow ? `${Math.ceil((100 * contextTokens) / contextWindow)}%` : formatCount(contextTokens);
}

type StatusLine = NonNullable<SessionState['statusLine']>;

const drawn = new WeakMap<StatusLine, readonly Row[]>();

/** The user's own status line, in as much of its colour as the terminal's 16 can show. */
export function statusLineRows(lines: StatusLine | undefined): readonly Row[] {
  if (!lines) return [];
  const rows =
    drawn.get(lines) ??
    lines.map((runs) => ({ spans: parseLine(runs.map(({ sgr, text }) => `\x1b[${sgr}m${text}`).join('')) }));
  drawn.set(lines, rows);
  return rows;
}
