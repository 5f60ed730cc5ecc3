// Sleep: an idle session gives up its process after a while, unless something would be lost with it.
import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_CONFIG, loadConfig } from '../../config/config.ts';
import type { SessionState } from '../../session/state.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { log, logFailure } from '../../system/log.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { hasRunningJob } from '../sessions/process-cleanup.ts';
import type { Monitor } from './index.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** How often a session that only a job keeps awake looks for that job again. */
const RECHECK_MS = 5000;

export function sleepMonitor(session: HostedSession): Monitor {
  let countdown: AbortController | undefined;
  return ({ type }) => {
    // Mullion's own measuring is no sign of life.
    if (type === 'status-line' || type === 'change-sized') return;
    countdown?.abort();
    countdown = maySleep(session.state) ? new AbortController() : undefined;
    if (!countdown) return;
    const { signal } = countdown;
    sleepWhenIdle(session, signal).catch((error: unknown) => {
      if (!signal.aborted) log.warn(`Session ${session.id} stays awake`, error);
    });
  };
}

/** A new process starts its shell in the session's folder, and no request moves it. */
const maySleep = (state: SessionState): boolean =>
  state.process !== undefined && !hasWorkToLose(state) && !state.info.shellFolder;

/** `signal` aborts when the session is used. */
async function sleepWhenIdle(session: HostedSession, signal: AbortSignal): Promise<void> {
  // Read each time, so that a change needs no restart. The client reports a mistake in the file.
  const config = await loadConfig(session.env.current).catch(logFailure('debug', 'The config has a mistake'));
  const idleMs = Math.min(LONGEST_TIMER_MS, (config ?? DEFAULT_CONFIG).sleepAfterMinutes * 60_000);
  await sleep(idleMs, undefined, { signal, ref: false });
  if (!session.process || (await session.process.mustStayAwake())) return;
  while (await hasRunningJob(session.id)) await sleep(Math.max(idleMs, RECHECK_MS), undefined, { signal, ref: false });
  if (!signal.aborted) await session.runtime.stop();
}
