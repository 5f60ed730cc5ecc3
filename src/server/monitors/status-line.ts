// Keeps the user's own status line current. It runs only beside a process, and so only in a trusted folder.
import { isDeepStrictEqual } from 'node:util';
import type { SessionEvent } from '../../session/events.ts';
import { coalesce } from '../coalesce.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Monitor } from './index.ts';

const DELAY_MS = 300;
const TRIGGERS: readonly SessionEvent['type'][] = [
  'process-started',
  'process-adopted',
  'metered',
  'configured',
  'renamed',
  'turn-ended',
  'compacted',
];

export function statusLineMonitor(session: HostedSession): Monitor {
  const refresh = coalesce('The status line', DELAY_MS, async () => {
    const lines = await session.process?.statusLine(session.env.current);
    if (lines && !session.info.closed && !isDeepStrictEqual(lines, session.state.statusLine ?? []))
      session.record({ type: 'status-line', lines });
  });
  return ({ type }) => void (TRIGGERS.includes(type) && refresh());
}
