// The outbox, which keeps a message until its server has confirmed it.

import { randomUUID } from 'node:crypto';
import { type Content, fromText, imagesOf, toText } from '../../../../editor/content.ts';
import type { OutboxMessage } from '../../../../editor/editor.ts';
import type { Message } from '../../../../session/message.ts';
import { log } from '../../../../system/log.ts';
import { Refusal } from '../../../../system/refusal.ts';
import { errorText } from '../../../../text/format.ts';
import type { Session } from '../../../model/session.ts';
import type { Feedback, Renderer } from '../../../ui.ts';

export interface OutboxListener {
  onChange(): void;
  onRefused(content: Content, reason: string): void;
}

/** A healthy link answers well within this, so that nothing flickers. */
const SLOW_MS = 500;

/** The messages that have left the composer and that the session's server has not yet acknowledged. */
export class Outbox {
  pending: readonly OutboxMessage[] = [];
  private readonly slowIds = new Set<string>();
  /** The session's queue holds text alone, and taking a message back should bring its chips too. */
  private accepted: readonly OutboxMessage[] = [];

  constructor(
    private readonly ui: Pick<Renderer, 'redraw'> & Pick<Feedback, 'attempt'>,
    private readonly session: Session,
    private readonly listener: OutboxListener,
  ) {}

  get slow(): OutboxMessage[] {
    return this.pending.filter(({ id }) => this.slowIds.has(id));
  }

  send(content: Content, id: string = randomUUID(), seenGate?: string | null): void {
    const outgoing = { id, content, seenGate };
    this.pending = [...this.pending, outgoing];
    this.listener.onChange();
    this.ui.attempt(this.deliver(outgoing));
  }

  /** The newest of the user's own messages that Claude has not started on. */
  get queued(): Message | undefined {
    return this.session.state?.queue.findLast(({ origin }) => origin.kind === 'user');
  }

  async takeBack({ id, text }: Message): Promise<Content> {
    const { taken } = await this.session.call('takeBack', { id });
    if (!taken) throw new Refusal('Claude has already started on that message.');
    return this.accepted.find((outgoing) => outgoing.id === id)?.content ?? fromText(text);
  }

  private async deliver(outgoing: OutboxMessage): Promise<void> {
    const { ui, session } = this;
    const { id, content } = outgoing;
    const timer = setTimeout(() => {
      this.slowIds.add(id);
      ui.redraw();
    }, SLOW_MS).unref();
    try {
      await this.post(outgoing);
      const queued = new Set(session.state?.queue.map((message) => message.id));
      this.accepted = [...this.accepted.filter((earlier) => queued.has(earlier.id)), outgoing];
    } catch (error) {
      log.debug('A message was not sent', error);
      this.listener.onRefused(content, `Not sent: ${errorText(error)}`);
    }
    clearTimeout(timer);
    this.slowIds.delete(id);
    this.pending = this.pending.filter((other) => other !== outgoing);
    this.listener.onChange();
  }

  /** A link that has ended gave no answer, so the message may have arrived: it keeps its id and waits. */
  private async post(outgoing: OutboxMessage): Promise<void> {
    const { session } = this;
    const { id, content, seenGate = null } = outgoing;
    try {
      await session.call('send', { id, text: toText(content), images: imagesOf(content), seenGate });
    } catch (error) {
      if (session.link.status.state === 'up') throw error;
      log.debug('A message waits for its link', error);
      await new Promise<void>((resolve) => session.link.onStatus(({ state }) => state === 'up' && resolve()));
      await this.post(outgoing);
    }
  }
}
