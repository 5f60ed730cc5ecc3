import type { TitleFacts } from '../../components/pane-title.tsx';
import type { Meters, PermissionMode } from '../../session/state.ts';
import { formatClock, formatCount, shortModel } from '../../text/format.ts';
import { sessionLabel } from '../model/labels.ts';
import type { Pane } from '../ui.ts';

export const MODE_NAMES: Readonly<Record<PermissionMode, string>> = {
  default: 'asks first',
  acceptEdits: 'accepts edits',
  plan: 'plan mode',
  auto: 'auto mode',
  dontAsk: 'never asks',
  bypassPermissions: 'bypasses permissions',
};

export function titleOf({ ui, session }: Pane): TitleFacts {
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
    alarm: isUp ? (summary.isSilent ? `silent, ${ui.hint('restart')}` : undefined) : 'offline',
  };
}

/** The size of the window is known only once a turn has ended. */
function contextText({ contextTokens, contextWindow }: Meters): string | undefined {
  if (!contextTokens) return undefined;
  return contextWindow ? `${Math.ceil((100 * contextTokens) / contextWindow)}%` : formatCount(contextTokens);
}
