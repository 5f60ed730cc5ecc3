// Follows a session's workflow runs: it names their agents' calls, saves their reports, and stops them at a `/clear`.
import { findTool, isInFlight } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import { logFailure } from '../../system/log.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { nameUnnamedCalls } from './activity.ts';
import { saveReport } from './reports.ts';

export function runMonitor(session: HostedSession): Monitor {
  return (event, before) => {
    if (event.type === 'cleared') stopRuns(session, before);
    if (event.type !== 'run-changed') return;
    if (event.change.kind === 'updated') nameUnnamedCalls(session, event.id, event.change.agents ?? []);
    const ended = event.change.kind === 'ended' && findTool(session.state.items, event.id)?.run;
    if (ended) saveReport(session, ended).catch(logFailure('warn', 'A run’s report could not be saved'));
  };
}

/** Stops the runs that a reset has ended on their cards, which Claude Code would let go on spending unseen. */
function stopRuns(session: HostedSession, { items }: SessionState): void {
  for (const item of items)
    if (item.kind === 'tool' && isInFlight(item.run) && !isInFlight(findTool(session.state.items, item.id)?.run))
      session.process?.stopTask(item.run.taskId).catch(logFailure('warn', 'A run could not be stopped'));
}
