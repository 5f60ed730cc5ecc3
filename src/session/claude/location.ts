import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { BaseHookInput } from '@anthropic-ai/claude-agent-sdk';
import { currentBranch } from '../../system/git.ts';
import type { AgentHost } from '../agent.ts';
import { workingFolder } from '../location.ts';

type Session = Pick<AgentHost, 'state' | 'record'>;

/**
 * Follows one process through its hooks, whose `cwd` is its shell's folder. That is also the session's folder at the
 * first prompt, since a resume goes back into a worktree but forgets a `cd`, and just after `EnterWorktree`.
 */
export class LocationTracker {
  private isNewProcess = true;

  constructor(private readonly host: Session) {}

  async beforePrompt(input: BaseHookInput): Promise<void> {
    if (this.isNewProcess && !input.agent_id) await updateLocation(this.host, this.folderIn(input));
    this.recordShellFolder(input);
  }

  async afterCall(input: BaseHookInput & { tool_name: string }): Promise<void> {
    if (input.agent_id) return;
    if (input.tool_name === 'EnterWorktree') await updateLocation(this.host, this.folderIn(input));
    if (input.tool_name === 'ExitWorktree') await updateLocation(this.host, this.host.state.info.cwd);
    this.recordShellFolder(input);
  }

  /** The turn waits for it, so that whoever waits for the turn finds the branch that it left. */
  async beforeTurnEnds(input: BaseHookInput): Promise<void> {
    await updateLocation(this.host);
    this.recordShellFolder(input);
  }

  private recordShellFolder(input: BaseHookInput): void {
    if (input.agent_id) return;
    this.isNewProcess = false;
    const folder = this.folderIn(input);
    setShellFolder(this.host, folder === workingFolder(this.host.state.info) ? null : folder);
  }

  /** Claude Code composes the accents in a path, which the name on disk may not. */
  private folderIn({ cwd }: BaseHookInput): string {
    const own = this.host.state.info.cwd;
    return `${cwd}/`.startsWith(`${own.normalize()}/`) ? own + cwd.slice(own.normalize().length) : cwd;
  }
}

/** Looks up the branch and records any change. A session whose worktree has been removed goes back to its own folder. */
export async function updateLocation(session: Session, movedTo?: string): Promise<void> {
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
export function setShellFolder(session: Session, shellFolder: string | null): void {
  if (shellFolder !== (session.state.info.shellFolder ?? null))
    session.record({ type: 'configured', patch: { shellFolder } });
}
