import { configFolder } from '../../session/claude/files.ts';
import { needsOwnUi } from '../../session/claude/history/own-ui.ts';
import { hasWorkToLose } from '../../session/summary.ts';
import { Refusal } from '../../system/refusal.ts';
import type { Feature } from '../feature.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { catchUp } from './catch-up.ts';
import { clearDrafts } from './drafting.ts';
import { heldOutside, outsideHolders } from './holders.ts';

const LOOK_EVERY_MS = 1000;
const OWN_UI = 'Only Claude Code’s own UI has that command. /claude opens this conversation there.';

export function historyFeature(sessions: Sessions): Feature {
  clearDrafts(sessions.store);
  setInterval(() => giveWay(sessions).catch(console.error), LOOK_EVERY_MS).unref();
  return {
    async beforeStart(session) {
      const { conversation } = session.info;
      const pid = conversation ? (await outsideHolders(session.environment())).get(conversation) : undefined;
      if (pid !== undefined)
        throw new Refusal(`${heldOutside(pid)} Leave it there and send again, or go on in a copy with /duplicate.`);
      await catchUp(session);
    },

    onEvent(session, event) {
      if (event.type === 'said' && needsOwnUi(event.text))
        session.record({ type: 'noticed', tone: 'info', text: OWN_UI });
    },
  };
}

/** Nothing keeps `claude --resume` from opening a session's conversation, so an idle session lets go of it. */
async function giveWay(sessions: Sessions): Promise<void> {
  const holders = new Map<string, Map<string, number>>();
  for (const session of sessions.list().filter(isAwakeAndIdle)) {
    const env = session.environment();
    const folder = configFolder(env);
    if (!holders.has(folder)) holders.set(folder, await outsideHolders(env));
    const pid = holders.get(folder)?.get(session.info.conversation ?? '');
    if (pid === undefined || !isAwakeAndIdle(session)) continue;
    await session.stop();
    session.record({
      type: 'noticed',
      tone: 'info',
      text: `${heldOutside(pid)} What is said there is added here afterwards.`,
    });
  }
}

const isAwakeAndIdle = ({ claude, state }: HostedSession): boolean => claude !== undefined && !hasWorkToLose(state);
