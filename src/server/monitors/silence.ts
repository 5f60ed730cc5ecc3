import { setTimeout as sleep } from 'node:timers/promises';
import type { ClaudeProcess } from '../../session/claude/process.ts';
import { statusOf } from '../../session/summary.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';

const QUIET_MS = 5000;
const ANSWER_WITHIN_MS = 10_000;

/** A long command is quiet too, so a quiet process is asked something, and is silent only if it doesn't answer. */
export function silenceFeature(): Feature {
  const watched = new WeakSet<HostedSession>();
  const isAtWork = (session: HostedSession): boolean =>
    session.state.process !== undefined && statusOf(session.state) === 'working';

  async function watch(session: HostedSession): Promise<void> {
    watched.add(session);
    while (isAtWork(session)) {
      await sleep(QUIET_MS);
      const { claude } = session;
      if (claude && Date.now() - claude.heardAt >= QUIET_MS) await probe(session, claude);
    }
    watched.delete(session);
  }

  return { onEvent: (session) => void (!watched.has(session) && isAtWork(session) && watch(session)) };
}

async function probe(session: HostedSession, claude: ClaudeProcess): Promise<void> {
  const alarm = setTimeout(() => session.record({ type: 'silent', isSilent: true }), ANSWER_WITHIN_MS);
  await Promise.race([claude.mcpServers().catch(() => {}), claude.ended]);
  clearTimeout(alarm);
  if (session.state.isSilent) session.record({ type: 'silent', isSilent: false });
}
