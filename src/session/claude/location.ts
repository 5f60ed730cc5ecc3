// Tracks the folder that Claude works in, and the one that its shell is in.
import type { BaseHookInput } from '@anthropic-ai/claude-agent-sdk';
import type { AgentHost } from '../agent.ts';
import { workingFolder } from '../state.ts';

/**
 * Follows one process through its hooks, whose `cwd` is its shell's folder. That is also the session's folder at the
 * first prompt, since a resume goes back into a worktree but forgets a `cd`, and just after `EnterWorktree`.
 */
export class LocationTracker {
  constructor(
    private readonly host: AgentHost,
    private isNewProcess: boolean,
  ) {}

  async beforePrompt(input: BaseHookInput): Promise<void> {
    if (this.isNewProcess && !input.agent_id) await this.host.updateLocation(this.folderIn(input));
    this.recordShellFolder(input);
  }

  async afterCall(input: BaseHookInput & { tool_name: string }): Promise<void> {
    if (input.agent_id) return;
    if (input.tool_name === 'EnterWorktree') await this.host.updateLocation(this.folderIn(input));
    if (input.tool_name === 'ExitWorktree') await this.host.updateLocation(this.host.state.info.cwd);
    this.recordShellFolder(input);
  }

  /** The turn waits for it, so that whoever waits for the turn finds the branch that it left. */
  async beforeTurnEnds(input: BaseHookInput): Promise<void> {
    await this.host.updateLocation();
    this.recordShellFolder(input);
  }

  private recordShellFolder(input: BaseHookInput): void {
    if (input.agent_id) return;
    this.isNewProcess = false;
    const folder = this.folderIn(input);
    this.host.setShellFolder(folder === workingFolder(this.host.state.info) ? null : folder);
  }

  /** Claude Code composes the accents in a path, which the name on disk may not. */
  private folderIn({ cwd }: BaseHookInput): string {
    const own = this.host.state.info.cwd;
    return `${cwd}/`.startsWith(`${own.normalize()}/`) ? own + cwd.slice(own.normalize().length) : cwd;
  }
}
