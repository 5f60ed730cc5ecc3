import { Refusal } from '../../system/refusal.ts';
import type { Session } from '../model/session.ts';

/** The `!` command that this composer has running on the session's server. */
export class Shell {
  running: string | undefined;

  constructor(private readonly session: Session) {}

  /** Unlike a message, a command is not kept for later: nobody could say when it would run. */
  async run(command: string): Promise<void> {
    if (this.running !== undefined) throw new Refusal('A shell command is still running. Esc stops it.');
    if (this.session.link.status.state !== 'up') throw new Refusal('The link is down, so the command was not run.');
    this.running = command;
    try {
      await this.session.call('runShell', { command });
    } finally {
      this.running = undefined;
    }
  }

  async stop(): Promise<void> {
    await this.session.call('stopShell', {});
  }
}
