// Follows a session's conversation: who else has it open, what it has cost, and commands that need a handoff.
import { needsOwnUi } from '../../session/slash-commands.ts';
import { logFailure } from '../../system/log.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { countUnreportedCost } from './import.ts';

const OWN_UI = 'Only Claude Code’s own UI has that command. /claude opens this conversation there.';

export function historyMonitor(sessions: Sessions, session: HostedSession): Monitor {
  return (event) => {
    if (event.type === 'process-started' || event.type === 'turn-started') sessions.externalWatcher.watch(session);
    if (event.type === 'process-ended')
      countUnreportedCost(session).catch(logFailure('warn', 'A cost was not counted'));
    if (event.type === 'said' && needsOwnUi(event.text))
      session.record({ type: 'noticed', tone: 'info', text: OWN_UI });
  };
}
