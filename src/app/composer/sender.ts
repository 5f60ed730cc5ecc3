import { type Content, toText } from '../../editor/content.ts';
import { errorText } from '../../text/format.ts';
import type { Pane } from '../ui.ts';
import { Outbox } from './outbox.ts';
import { Shell } from './shell.ts';

export interface SenderListener {
  /** The messages that are on their way have changed. */
  onChange(): void;
  putBack(content: Content): void;
}

export const isBlank = (content: Content): boolean => /^!?\s*$/.test(toText(content));

/** Takes what the user entered to Mullion, to the shell or to Claude. Whatever fails goes back to the listener. */
export class Sender {
  readonly outbox: Outbox;
  readonly shell: Shell;
  /** Why the text came back. */
  refusal: string | undefined;

  constructor(
    private readonly pane: Pane,
    private readonly listener: SenderListener,
  ) {
    this.outbox = new Outbox(pane, { onChange: listener.onChange, onRefused: (...refused) => this.refuse(...refused) });
    this.shell = new Shell(pane);
  }

  submit(content: Content): void {
    this.refusal = undefined;
    this.pane.ui.attempt(this.route(content).catch((error) => this.refuse(content, errorText(error))));
  }

  private refuse(content: Content, reason: string): void {
    this.refusal = reason;
    this.listener.putBack(content);
  }

  /** Only the text in sight decides, so what a chip holds never makes a message a command. */
  private async route(content: Content): Promise<void> {
    const { ui, transcript } = this.pane;
    const [start = '', name = ''] = /^\/(\S+)/.exec(content.text) ?? [];
    const own = ui.commands.find(({ slash }) => slash?.includes(name));
    if (own) return own.run(ui, toText(content).slice(start.length).trim(), name);
    transcript.toBottom();
    if (content.text.startsWith('!')) await this.shell.run(toText(content).slice(1).trim());
    else this.outbox.send(content);
  }
}
