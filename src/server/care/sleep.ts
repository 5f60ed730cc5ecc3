import { DEFAULT_CONFIG, loadConfig } from '../../config/config.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An idle session gives up its process after a while. The next message wakes it. */
export function sleepFeature(): Feature {
  const timers = new WeakMap<HostedSession, NodeJS.Timeout>();
  const maySleep = (session: HostedSession): boolean =>
    session.state.process !== undefined && !hasWorkToLose(session.state);

  async function countDown(session: HostedSession): Promise<void> {
    // Read each time, so that a change needs no restart. The client reports a mistake in the file.
    const { sleepAfterMinutes } = await loadConfig(session.environment()).catch(() => DEFAULT_CONFIG);
    const sleep = (): void => void (maySleep(session) && session.stop());
    clearTimeout(timers.get(session));
    timers.set(session, setTimeout(sleep, Math.min(LONGEST_TIMER_MS, sleepAfterMinutes * 60_000)));
  }

  return {
    onEvent(session, { type }) {
      // Mullion's own measuring is no sign of life.
      if (type === 'status-line' || type === 'change-sized') return;
      clearTimeout(timers.get(session));
      if (maySleep(session)) void countDown(session);
    },
  };
}
