import { Refusal } from '../../system/refusal.ts';
import type { Pane } from '../ui.ts';

/** The `!` command that is running on the session's server. */
export class Shell {
  running: string | undefined;

  constructor(private readonly pane: Pick<Pane, 'ui' | 'session'>) {}

  /** Unlike a message, a command is not kept for later: nobody could say when it would run. */
  async run(command: string): Promise<void> {
    const { session } = this.pane;
    if (session.link.status.state !== 'up') throw new Refusal('The link is down, so the command was not run.');
    try {
      await this.follow(command, session.call('runShell', { command }));
    } catch (error) {
      this.pane.ui.attempt(this.adopt());
      throw error;
    }
  }

  /** Shows a command that was started before a detach, or by another client. */
  async adopt(): Promise<void> {
    const { session } = this.pane;
    const command = await session.call('runningShell', {});
    if (command !== null) await this.follow(command, session.call('awaitShell', {}));
  }

  async stop(): Promise<void> {
    await this.pane.session.call('stopShell', {});
  }

  private async follow(command: string, ended: Promise<unknown>): Promise<void> {
    const before = this.running;
    this.running ??= command;
    this.pane.ui.redraw();
    await ended.finally(() => {
      if (before === undefined) this.running = undefined;
    });
  }
}
