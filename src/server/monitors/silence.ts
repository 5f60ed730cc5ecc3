// Notices a process that has stopped answering. A long command is quiet too, so a quiet process is pinged first.
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentProcess } from '../../session/agent.ts';
import { statusOf } from '../../session/summary.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Monitor } from './index.ts';

const QUIET_MS = 5000;
const ANSWER_WITHIN_MS = 10_000;

export function silenceMonitor(session: HostedSession): Monitor {
  let isWatching = false;
  const isAtWork = (): boolean => session.state.process !== undefined && statusOf(session.state) === 'working';

  async function watch(): Promise<void> {
    isWatching = true;
    while (isAtWork()) {
      await sleep(QUIET_MS, undefined, { ref: false });
      const { process } = session;
      if (process && Date.now() - process.heardAt >= QUIET_MS) await ping(session, process);
    }
    isWatching = false;
  }

  return () => void (!isWatching && isAtWork() && watch());
}

async function ping(session: HostedSession, process: AgentProcess): Promise<void> {
  const timeout = setTimeout(() => session.record({ type: 'silent', isSilent: true }), ANSWER_WITHIN_MS);
  await Promise.race([process.ping(), process.ended]);
  clearTimeout(timeout);
  if (session.state.isSilent) session.record({ type: 'silent', isSilent: false });
}
