import { isDeepStrictEqual } from 'node:util';
import { errorText } from '../../text/format.ts';
import { coalesce } from '../coalesce.ts';
import type { Feature } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/sessions.ts';
import { type ChangedFile, type Checkout, changedFiles, checkoutOf } from './changes.ts';
import { restoreWorktree, tidyWorktree } from './worktree.ts';

const MEASURE_AFTER_MS = 500;

/** Otherwise an older size could be recorded after a newer one. */
const inSession = oneAtATime();

export function worktreeFeature(sessions: Sessions): Feature {
  const measure = coalesce(MEASURE_AFTER_MS, async (session: HostedSession) => {
    if (!session.info.closed) await measureChange(session, await checkoutOf(session.info, environmentOf(session)));
  });

  return {
    beforeStart: (session) => restoreWorktree(session.info, session.environment()),
    onEvent(session, { type }) {
      if (session.info.worktree && (type === 'tool-finished' || type === 'turn-ended')) measure(session);
    },
    async onClose(session) {
      const root = session.info.worktree?.root;
      if (!root || sessions.list().some(({ info }) => `${info.cwd}/`.startsWith(`${root}/`))) return undefined;
      return tidyWorktree(session.info, environmentOf(session)).catch(
        (error) => `Its worktree stays in ${root}: ${errorText(error)}`,
      );
    },
  };
}

/** Lists the change, and brings a worktree's size in the sidebar into line with it. */
export async function measureChange(session: HostedSession, checkout: Checkout): Promise<ChangedFile[]> {
  const files = await inSession(session.info.id, () => changedFiles(checkout));
  const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
  const change = { added: total('added'), removed: total('removed') };
  if (session.info.worktree && !isDeepStrictEqual(change, session.state.change))
    session.record({ type: 'change-sized', change });
  return files;
}
