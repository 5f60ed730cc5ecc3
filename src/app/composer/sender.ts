import { type Content, toText } from '../../editor/content.ts';
import { errorText } from '../../text/format.ts';
import type { Pane } from '../ui.ts';
import { Outbox, type OutboxListener } from './outbox.ts';
import { Shell } from './shell.ts';

export const isBlank = (content: Content): boolean => /^!?\s*$/.test(toText(content));

/** Takes what the user entered to Mullion, to the shell or to Claude. Whatever fails goes back to the listener. */
export class Sender {
  readonly outbox: Outbox;
  readonly shell: Shell;

  constructor(
    private readonly pane: Pane,
    private readonly listener: OutboxListener,
  ) {
    this.outbox = new Outbox(pane, listener);
    this.shell = new Shell(pane);
  }

  submit(content: Content): void {
    this.pane.ui.attempt(this.route(content).catch((error) => this.listener.onRefused(content, errorText(error))));
  }

  /** Only the text in sight decides, so what a chip holds never makes a message a command. */
  private async route(content: Content): Promise<void> {
    const { ui, transcript } = this.pane;
    const [start = '', name = ''] = /^\/(\S+)/.exec(content.text) ?? [];
    const own = ui.commands.find(({ slash }) => slash?.includes(name));
    if (own) return own.run(ui, toText(content).slice(start.length).trim());
    transcript.toBottom();
    if (content.text.startsWith('!')) await this.shell.run(toText(content).slice(1).trim());
    else this.outbox.send(content);
  }
}
