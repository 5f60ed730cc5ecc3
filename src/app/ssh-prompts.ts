// The prompts of ssh, such as for a password or a new host key.
import type { AskUser } from '../link/link.ts';
import { prompt } from './overlays/dialogs.ts';
import type { Dialogs, Feedback } from './ui.ts';

/**
 * Puts ssh's questions to the user. One can come at any reconnect, so once the user has begun typing it waits to be
 * asked for: a half-written message must never go to a host as a password.
 */
export class SshPrompts {
  private isAllowed = true;
  private readonly waiting = new Map<string, () => void>();

  constructor(private readonly ui: Feedback & Pick<Dialogs, 'overlays'>) {}

  askFor(host: string): AskUser {
    return async (question, options) => {
      if (!this.isAllowed) await this.waitUntilAllowed(host, options.signal);
      return options.signal.aborted ? undefined : prompt(this.ui, question, options);
    };
  }

  isWaiting(host: string): boolean {
    return this.waiting.has(host);
  }

  allow(host: string): void {
    this.isAllowed = true;
    this.waiting.get(host)?.();
  }

  noteTyping(): void {
    this.isAllowed = false;
  }

  private async waitUntilAllowed(host: string, signal: AbortSignal): Promise<void> {
    this.ui.toast(`${host} asks you to log in. ${this.ui.hint('hosts')} answers.`, 'warning');
    await new Promise<void>((resolve) => {
      this.waiting.set(host, resolve);
      signal.addEventListener('abort', () => resolve(), { once: true });
    });
    this.waiting.delete(host);
  }
}
