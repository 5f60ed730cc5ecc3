import { findTool, isInFlight } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { nameUnnamedCalls } from './activity.ts';
import { saveReport } from './reports.ts';
import { keepPulse } from './run-clock.ts';

export const runFeature: Feature = {
  onEvent(session, event, before) {
    if (event.type === 'cleared') stopRuns(session, before);
    if (event.type === 'run-changed' || event.type === 'task-changed') void keepPulse(session);
    if (event.type !== 'run-changed') return;
    if (event.change.kind === 'updated') nameUnnamedCalls(session, event.id, event.change.agents ?? []);
    const ended = event.change.kind === 'ended' && findTool(session.state.items, event.id)?.run;
    if (ended) saveReport(session, ended).catch(console.error);
  },
};

/** Stops the runs that a reset has ended on their cards, which Claude Code would let go on spending unseen. */
function stopRuns(session: HostedSession, { items }: SessionState): void {
  for (const item of items)
    if (item.kind === 'tool' && isInFlight(item.run) && !isInFlight(findTool(session.state.items, item.id)?.run))
      session.claude?.stopTask(item.run.taskId).catch(console.error);
}
