// Where a session works now. `info.cwd` stays the folder that it was made in, where each of its processes starts.
import type { SessionInfo } from './state.ts';

/** The session's folder, or the worktree that Claude has entered. */
export const workingFolder = ({ location, cwd }: SessionInfo): string => location?.cwd ?? cwd;

/** Where Claude's last `cd` left its shell. As in Claude Code's UI, `!` runs there and `@` paths start there. */
export const shellFolder = (info: SessionInfo): string => info.shellFolder ?? workingFolder(info);

/** A session shows its branch and its change when it is in a worktree, or has left the branch that it began on. */
export const showsBranch = (info: SessionInfo): boolean =>
  info.worktree !== null || workingFolder(info) !== info.cwd || info.location?.branch !== info.location?.firstBranch;

/** Null when it shows none, and on a detached HEAD. */
export function shownBranch(info: SessionInfo): string | null {
  if (!showsBranch(info)) return null;
  return info.location ? info.location.branch : (info.worktree?.branch ?? null);
}
