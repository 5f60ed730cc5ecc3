import { isInFlight } from '../../session/items.ts';
import type { SessionState } from '../../session/state.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { keepReport } from './kept-report.ts';

export const runFeature: Feature = {
  onEvent(session, event, before) {
    if (event.type === 'cleared') stopRuns(session, before);
    if (event.type !== 'run-changed' || event.change.kind !== 'ended') return;
    const item = session.state.items.findLast(({ id }) => id === event.id);
    if (item?.kind === 'tool' && item.run) keepReport(session, item.run).catch(console.error);
  },
};

/** A reset ends the runs on their cards, but Claude Code would let them go on spending unseen. */
function stopRuns(session: HostedSession, { items }: SessionState): void {
  for (const item of items)
    if (item.kind === 'tool' && isInFlight(item.run)) session.claude?.stopTask(item.run.taskId).catch(console.error);
}
