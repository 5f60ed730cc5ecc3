import { Refusal } from '../../../../system/refusal.ts';
import type { Pane } from '../../../ui.ts';

/** The `!` command that is running on the session's server. */
export class Shell {
  /** A command that the server has yet to answer for. Esc stops it even before the session's state shows it. */
  private sent: string | undefined;

  constructor(private readonly pane: Pick<Pane, 'ui' | 'session'>) {}

  get running(): string | undefined {
    return this.pane.session.state?.shellCommand ?? this.sent;
  }

  /** Unlike a message, a command is not kept for later: nobody could say when it would run. */
  async run(command: string): Promise<void> {
    const { session, ui } = this.pane;
    if (session.link.status.state !== 'up') throw new Refusal('The link is down, so the command was not run.');
    const before = this.sent;
    this.sent ??= command;
    ui.redraw();
    try {
      await session.call('runShell', { command });
    } finally {
      if (before === undefined) this.sent = undefined;
    }
  }

  async stop(): Promise<void> {
    await this.pane.session.call('stopShell', {});
  }
}
