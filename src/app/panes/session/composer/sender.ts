// What Enter does in the composer: run a slash command, run a shell command, or send a message.
import { randomUUID } from 'node:crypto';
import { type Content, toText } from '../../../../editor/content.ts';
import { Offline } from '../../../../link/errors.ts';
import { Refusal } from '../../../../system/refusal.ts';
import { errorText } from '../../../../text/format.ts';
import type { Session } from '../../../model/session.ts';
import type { CommandRunner, Feedback, Renderer } from '../../../ui.ts';
import { Outbox } from './outbox.ts';

export interface SenderListener {
  /** The messages that are on their way have changed. */
  onChange(): void;
  /** A message or a shell command is about to leave. */
  onSend(): void;
  putBack(content: Content): void;
}

type SenderUi = CommandRunner & Pick<Renderer, 'redraw'> & Pick<Feedback, 'attempt'>;

export const isBlank = (content: Content): boolean => /^!?\s*$/.test(toText(content));

/** Takes what the user entered to Mullion, to the shell or to Claude. Whatever fails goes back to the listener. */
export class Sender {
  readonly outbox: Outbox;
  readonly shell: Shell;
  /** Why the text came back. */
  refusal: string | undefined;
  /** The gate that showed, or null for none, when the user began the draft. It is the only one that the draft answers. */
  private draftGate: string | null | undefined;

  constructor(
    private readonly ui: SenderUi,
    private readonly session: Session,
    private readonly listener: SenderListener,
  ) {
    this.outbox = new Outbox(ui, session, {
      onChange: listener.onChange,
      onRefused: (...refused) => this.refuse(...refused),
    });
    this.shell = new Shell(ui, session);
  }

  /** Call after each edit of the draft. */
  edited(text: string): void {
    if (text === '') this.reset();
    else if (this.draftGate === undefined) this.draftGate = this.shownGate;
  }

  /** Forgets the draft, when another takes its place. */
  reset(): void {
    this.refusal = undefined;
    this.draftGate = undefined;
  }

  submit(content: Content): void {
    const { draftGate = this.shownGate } = this;
    this.reset();
    this.ui.attempt(this.route(content, draftGate).catch((error) => this.refuse(content, errorText(error))));
  }

  /** The band shows only the first question. */
  private get shownGate(): string | null {
    const [question] = this.session.summary.questions;
    return question?.kind === 'gate' ? question.id : null;
  }

  private refuse(content: Content, reason: string): void {
    this.refusal = reason;
    this.listener.putBack(content);
  }

  /** Only the text in sight decides, so what a chip holds never makes a message a command. */
  private async route(content: Content, seenGate: string | null): Promise<void> {
    const { ui } = this;
    const [start = '', name = ''] = /^\/(\S+)/.exec(content.text) ?? [];
    const own = ui.keymap.commands.find(({ slash }) => slash?.includes(name));
    if (own) return ui.runCommand(own.id, toText(content).slice(start.length).trim(), name);
    this.listener.onSend();
    if (content.text.startsWith('!')) await this.shell.run(toText(content).slice(1).trim());
    else this.outbox.send(content, randomUUID(), seenGate);
  }
}

/** The `!` command that is running on the session's server. */
class Shell {
  /** A command that the server has yet to answer for. Esc stops it even before the session's state shows it. */
  private sent: string | undefined;

  constructor(
    private readonly ui: Pick<Renderer, 'redraw'>,
    private readonly session: Session,
  ) {}

  get running(): string | undefined {
    return this.session.state?.shellCommand ?? this.sent;
  }

  /** Unlike a message, a command is not kept for later: nobody could say when it would run. */
  async run(command: string): Promise<void> {
    const { session, ui } = this;
    if (session.link.status.state !== 'up') throw new Refusal('The link is down, so the command was not run.');
    const before = this.sent;
    this.sent ??= command;
    ui.redraw();
    try {
      await session.call('runShell', { command });
    } catch (error) {
      // It outlives the link and the server. Put back in the composer, it would be run twice.
      if (!(error instanceof Offline && before === undefined && session.state?.shellProcess)) throw error;
    } finally {
      if (before === undefined) this.sent = undefined;
    }
  }

  async stop(): Promise<void> {
    await this.session.call('stopShell', {});
  }
}
