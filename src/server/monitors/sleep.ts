import { DEFAULT_CONFIG, loadConfig } from '../../config/config.ts';
import { mustStayAwake } from '../../session/claude/sleep.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An idle session gives up its process after a while, unless something would be lost with it. The next message wakes it. */
export function sleepFeature(): Feature {
  const timers = new WeakMap<HostedSession, NodeJS.Timeout>();
  // A new process starts its shell in the session's folder, and no request moves it.
  const maySleep = ({ state }: HostedSession): boolean =>
    state.process !== undefined && !hasWorkToLose(state) && !state.info.shellFolder;

  async function countDown(session: HostedSession): Promise<void> {
    // Read each time, so that a change needs no restart. The client reports a mistake in the file.
    const { sleepAfterMinutes } = await loadConfig(session.environment()).catch(() => DEFAULT_CONFIG);
    const timer = setTimeout(sleep, Math.min(LONGEST_TIMER_MS, sleepAfterMinutes * 60_000));
    clearTimeout(timers.get(session));
    timers.set(session, timer);

    async function sleep(): Promise<void> {
      const { claude, state } = session;
      if (!claude || !maySleep(session) || (await mustStayAwake(claude, state.pending.mcpServers ?? []))) return;
      // It may have been used while Claude Code was asked.
      if (timers.get(session) === timer && maySleep(session)) await session.stop();
    }
  }

  return {
    onEvent(session, { type }) {
      // Mullion's own measuring is no sign of life.
      if (type === 'status-line' || type === 'change-sized') return;
      clearTimeout(timers.get(session));
      timers.delete(session);
      if (maySleep(session)) void countDown(session);
    },
  };
}
