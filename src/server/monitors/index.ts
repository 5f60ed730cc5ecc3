// The table of monitors. Each is made for one session, keeps its own state, and acts on that session's events.
import type { JournalEvent } from '../../session/events.ts';
import type { SessionState } from '../../session/state.ts';
import { gateMonitor } from '../gates/monitor.ts';
import { historyMonitor } from '../history/monitor.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { threadMonitor } from '../threads/monitor.ts';
import { heartbeatMonitor } from '../workflows/heartbeat.ts';
import { runMonitor } from '../workflows/monitor.ts';
import { planLimitMonitor } from './plan-limit.ts';
import { silenceMonitor } from './silence.ts';
import { sleepMonitor } from './sleep.ts';
import { statusLineMonitor } from './status-line.ts';

/** Called after each event is folded in. An event that it records reaches the monitors after this one has reached all. */
export type Monitor = (event: JournalEvent, before: SessionState) => void;

export const monitorsFor = (sessions: Sessions, session: HostedSession): Monitor[] => [
  gateMonitor(session),
  threadMonitor(sessions, session),
  runMonitor(session),
  heartbeatMonitor(session),
  historyMonitor(sessions, session),
  session.changes.monitor,
  planLimitMonitor(session),
  statusLineMonitor(session),
  silenceMonitor(session),
  sleepMonitor(session),
];
