import { isDeepStrictEqual } from 'node:util';
import { setShellFolder, updateLocation } from '../../session/claude/location.ts';
import { showsBranch, workingFolder } from '../../session/location.ts';
import { errorText } from '../../text/format.ts';
import { coalesce } from '../coalesce.ts';
import type { Feature } from '../feature.ts';
import { oneAtATime } from '../one-at-a-time.ts';
import { environmentOf } from '../sessions/environment.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import type { Sessions } from '../sessions/registry.ts';
import { folderToTrust, isTrusted } from '../sessions/trust.ts';
import { type ChangedFile, type Checkout, changedFiles, checkoutOf } from './changes.ts';
import { removeWorktreeIfClean, restoreWorktree } from './worktree.ts';

const MEASURE_AFTER_MS = 500;

/** Otherwise an older size could be recorded after a newer one. */
const inSession = oneAtATime();

export function worktreeFeature(sessions: Sessions): Feature {
  const measure = coalesce(MEASURE_AFTER_MS, async (session: HostedSession) => {
    if (session.info.closed) return;
    await updateLocation(session);
    const env = environmentOf(session);
    // A repository's own config can make the measuring run commands.
    if (showsBranch(session.info) && (await isTrusted(sessions, folderToTrust(session.info), env)))
      await measureChange(session, await checkoutOf(session.info, env));
  });

  return {
    onLoad: (session) => setShellFolder(session, null),
    async beforeStart(session) {
      await restoreWorktree(session.info, session.environment());
      setShellFolder(session, null);
      await updateLocation(session);
    },
    onEvent(session, { type }, before) {
      if (type === 'process-ended' || type === 'cleared') setShellFolder(session, null);
      if (type === 'tool-finished' || type === 'turn-ended') measure(session);
      if (type !== 'configured' || !before.info.location || before.info.location === session.info.location) return;
      // Sessions that share a checkout change branch together.
      for (const other of sessions.list()) if (other.info.group === session.info.group) measure(other);
    },
    async onClose(session) {
      const root = session.info.worktree?.root;
      if (
        !root ||
        sessions
          .list()
          .some(({ info }) => [info.cwd, workingFolder(info)].some((folder) => `${folder}/`.startsWith(`${root}/`)))
      )
        return undefined;
      return removeWorktreeIfClean(session.info, environmentOf(session)).catch(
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
  if (!session.info.closed && showsBranch(session.info) && !isDeepStrictEqual(change, session.state.change))
    session.record({ type: 'change-sized', change });
  return files;
}
