import { runStatusLine } from '../../session/claude/status-line.ts';
import type { SessionEvent } from '../../session/events.ts';
import { coalesce } from '../coalesce.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const DELAY_MS = 300;
const OCCASIONS: readonly SessionEvent['type'][] = [
  'process-started',
  'metered',
  'configured',
  'renamed',
  'turn-ended',
  'compacted',
];

/** Keeps the user's own status line current. It runs only beside a process, and so only in a trusted folder. */
export function statusLineFeature(): Feature {
  const refresh = coalesce(DELAY_MS, async (session: HostedSession) => {
    const settings = await session.claude?.reportedSettings();
    if (!settings) return;
    const lines = await runStatusLine(session.state, session.environment(), settings);
    if (JSON.stringify(lines) !== JSON.stringify(session.state.statusLine ?? []))
      session.record({ type: 'status-line', lines });
  });
  return { onEvent: (session, { type }) => void (OCCASIONS.includes(type) && refresh(session)) };
}
