// Records where a session works: its folder and branch, and its shell's folder.
import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { workingFolder } from '../../session/state.ts';
import { currentBranch } from '../../system/git.ts';
import type { Recorder } from './recorder.ts';

/** Looks up the branch and records any change. A session whose worktree has been removed goes back to its own folder. */
export async function updateLocation(session: Recorder, movedTo?: string): Promise<void> {
  const before = workingFolder(session.state.info);
  const cwd = movedTo ?? (existsSync(before) ? before : session.state.info.cwd);
  const branch = await currentBranch({ cwd, env: process.env });
  const { info } = session.state;
  const isStale = movedTo === undefined && workingFolder(info) !== before;
  const location = { cwd, branch, firstBranch: info.location ? info.location.firstBranch : branch };
  if (!info.closed && !isStale && !isDeepStrictEqual(location, info.location))
    session.record({ type: 'configured', patch: { location } });
}

/** Null puts it back in the session's folder. */
export function setShellFolder(session: Recorder, shellFolder: string | null): void {
  if (shellFolder !== (session.state.info.shellFolder ?? null))
    session.record({ type: 'configured', patch: { shellFolder } });
}
