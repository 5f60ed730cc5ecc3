import { needsOwnUi } from '../../session/slash-commands.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Feature } from '../feature.ts';
import type { Sessions } from '../sessions/registry.ts';
import { externalHolder, externalWatcher, heldReason } from './external.ts';
import { catchUp, countUnreportedCost, finishImport } from './import.ts';
import { clearStaging } from './staging.ts';

const OWN_UI = 'Only Claude Code’s own UI has that command. /claude opens this conversation there.';

export function historyFeature(sessions: Sessions): Feature {
  clearStaging(sessions.store);
  const watchOutsiders = externalWatcher(sessions);
  return {
    onLoad(session) {
      if (session.info.conversation) watchOutsiders(session);
      finishImport(sessions, session).catch(console.error);
    },

    async beforeStart(session) {
      // The check comes last, since a long import leaves time for another to open the conversation.
      await finishImport(sessions, session);
      const pid = await externalHolder(session);
      if (pid !== undefined) throw new Refusal(heldReason(pid));
      await catchUp(sessions, session);
    },

    onEvent(session, event) {
      if (event.type === 'process-started' || event.type === 'turn-started') watchOutsiders(session);
      if (event.type === 'process-ended') countUnreportedCost(session).catch(console.error);
      if (event.type === 'said' && needsOwnUi(event.text))
        session.record({ type: 'noticed', tone: 'info', text: OWN_UI });
    },
  };
}
