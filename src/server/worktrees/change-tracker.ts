// Keeps a session's branch and the size of its change current, for the sidebar and `ls`.
import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { showsBranch } from '../../session/state.ts';
import { coalesce } from '../coalesce.ts';
import type { Monitor } from '../monitors/index.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { setShellFolder, updateLocation } from '../sessions/location.ts';
import type { Sessions } from '../sessions/registry.ts';
import { folderToTrust, isTrusted } from '../sessions/trust.ts';
import { type ChangedFile, type Checkout, changedFiles, checkoutOf } from './changes.ts';

const REFRESH_AFTER_MS = 500;

export class ChangeTracker {
  /** One at a time, or an older size could be recorded after a newer one. */
  private readonly measurements = new PQueue({ concurrency: 1 });
  private readonly refreshSoon = coalesce('Measuring a change', REFRESH_AFTER_MS, () => this.refresh());

  constructor(
    private readonly sessions: Sessions,
    private readonly session: HostedSession,
  ) {}

  readonly monitor: Monitor = ({ type }, before) => {
    const { info } = this.session;
    if (type === 'process-ended' || type === 'cleared') setShellFolder(this.session, null);
    if (type === 'tool-finished' || type === 'turn-ended') this.refreshSoon();
    if (type !== 'configured' || !before.info.location || before.info.location === info.location) return;
    // Sessions that share a checkout change branch together.
    for (const other of this.sessions.list()) if (other.info.group === info.group) other.changes.refreshSoon();
  };

  /** Lists the change, and records its size. */
  async measure(checkout: Checkout): Promise<ChangedFile[]> {
    const { session } = this;
    const files = await this.measurements.add(() => changedFiles(checkout));
    const total = (side: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[side], 0);
    const change = { added: total('added'), removed: total('removed') };
    if (!session.info.closed && showsBranch(session.info) && !isDeepStrictEqual(change, session.state.change))
      session.record({ type: 'change-sized', change });
    return files;
  }

  private async refresh(): Promise<void> {
    const { session } = this;
    if (session.info.closed) return;
    await updateLocation(session);
    const env = session.env.current;
    // A repository's own config can make the measuring run commands.
    if (showsBranch(session.info) && (await isTrusted(this.sessions, folderToTrust(session.info), env)))
      await this.measure(await checkoutOf(session.info, env));
  }
}
