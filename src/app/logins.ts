import type { AskUser } from '../link/link.ts';
import { prompt } from './overlays/dialogs.ts';
import type { Dialogs, Feedback } from './ui.ts';

/**
 * Puts ssh's questions to the user. One can come at any reconnect, so once the user has begun typing it waits to be
 * asked for: a half-written message must never go to a host as a password.
 */
export class Logins {
  private isInvited = true;
  private readonly held = new Map<string, () => void>();

  constructor(private readonly ui: Feedback & Pick<Dialogs, 'overlays'>) {}

  askFor(host: string): AskUser {
    return async (question, options) => {
      if (!this.isInvited) await this.hold(host, options.signal);
      return options.signal.aborted ? undefined : prompt(this.ui, question, options);
    };
  }

  isWaiting(host: string): boolean {
    return this.held.has(host);
  }

  invite(host: string): void {
    this.isInvited = true;
    this.held.get(host)?.();
  }

  noteTyping(): void {
    this.isInvited = false;
  }

  private async hold(host: string, signal: AbortSignal): Promise<void> {
    this.ui.toast(`${host} asks you to log in. ${this.ui.hint('hosts')} answers.`, 'warning');
    await new Promise<void>((resolve) => {
      this.held.set(host, resolve);
      signal.addEventListener('abort', () => resolve(), { once: true });
    });
    this.held.delete(host);
  }
}
