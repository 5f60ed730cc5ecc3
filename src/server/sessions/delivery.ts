// Delivery: a message's way from its sender to the process. It is stored first, and then held for as long as the
// session has no process, the turn is not its own, or a `/clear` is ahead of it.

import type { JournalEvent } from '../../session/events.ts';
import { takesMessages } from '../../session/lifecycle.ts';
import type { Image, Message, Reply } from '../../session/message.ts';
import type { SessionState } from '../../session/state.ts';
import { mustWaitForTurn } from '../../session/turn.ts';
import { derivedId } from '../../system/ids.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { rejectIfMisplaced } from '../gates/answer.ts';
import { ClearGuard } from './clear.ts';
import type { HostedSession } from './hosted-session.ts';
import { dropSpentImages, savedImages, saveImages } from './images.ts';
import { Replies } from './replies.ts';

/** A queued message that no process has yet. */
interface HeldMessage {
  readonly images: readonly Image[];
  /** It is meant for the next process, so it stays queued when this one ends. */
  isSpared: boolean;
}

export class Delivery {
  private readonly held = new Map<string, HeldMessage>();
  private readonly replies: Replies;
  private readonly clearGuard: ClearGuard;

  constructor(private readonly session: HostedSession) {
    this.replies = new Replies(session);
    this.clearGuard = new ClearGuard(session);
  }

  /** Returns once the message is on disk. If it can't be delivered after that, it comes back marked unsent. */
  send(message: Message, env?: Environment, images: readonly Image[] = []): void {
    const { session } = this;
    if (session.state.recentMessages.includes(message.id)) return;
    session.runtime.checkAvailable();
    saveImages(session.journal, message, images);
    session.commit({ type: 'message-accepted', message });
    void this.replies.expect(message.id);
    if (rejectIfMisplaced(session, message)) return;
    this.held.set(message.id, { images, isSpared: session.runtime.phase.kind === 'stopping' });
    session.wakeSoon(env);
    this.flush();
  }

  resend(id: string, env: Environment, changes: Pick<Message, 'seenGate'> = {}): void {
    const { session } = this;
    const item = session.state.items.find((each) => each.id === id);
    if (item?.kind !== 'message' || item.delivery !== 'unsent')
      throw new Refusal('That message has been sent again already.');
    const images = savedImages(session.journal, item.message);
    const names = images.length > 0 ? item.message.images : undefined;
    this.send({ ...item.message, ...changes, id: derivedId(id), images: names }, env, images);
    session.record({ type: 'message-withdrawn', id });
  }

  /** The end of the work that a message set off. */
  reply(messageId: string): Promise<Reply> {
    return this.replies.to(messageId);
  }

  /** Returns whether the message was still queued, and now will not be sent. */
  async takeBack(id: string): Promise<boolean> {
    const taken = this.isQueued(id) && (this.isHeld(id) || (await this.recall(id))) && this.isQueued(id);
    if (taken) this.session.record({ type: 'message-withdrawn', id });
    return taken;
  }

  /** Marks queued messages unsent. One that the process would not give back has started, and so has left the queue. */
  async reject(messages: readonly Message[], reason: string): Promise<void> {
    await Promise.all(messages.filter(({ id }) => !this.isHeld(id)).map(({ id }) => this.recall(id)));
    for (const { id } of messages) this.session.record({ type: 'message-rejected', id, reason });
  }

  readonly isHeld = (id: string): boolean => this.held.has(id);

  /** After a restart: holds again the queued messages that the process has not said it has. */
  restore(): void {
    const { journal, state } = this.session;
    for (const message of state.queue)
      if (!state.delivered?.includes(message.id))
        this.held.set(message.id, { images: savedImages(journal, message), isSpared: false });
  }

  /** Keeps the held messages for the process that will replace this one. */
  spareHeld(): void {
    for (const message of this.held.values()) message.isSpared = true;
  }

  /** The ids of the messages that outlive the process that has just ended. They won't outlive the next. */
  takeSpared(): string[] {
    const spared = [...this.held].filter(([, { isSpared }]) => isSpared);
    for (const [, message] of spared) message.isSpared = false;
    return spared.map(([id]) => id);
  }

  onEvent(event: JournalEvent, before: SessionState, after: SessionState): void {
    if (event.type === 'message-delivered') this.held.delete(event.id);
    this.replies.follow(event, before, after);
    dropSpentImages(this.session.journal, event, before);
    this.clearGuard.onEvent(event);
    this.flush();
  }

  /** Delivers whatever may go now. It waits until every listener has heard the events so far, and has acted on them. */
  flush(): void {
    if (this.held.size > 0) queueMicrotask(() => this.deliverReady());
  }

  private deliverReady(): void {
    const { session } = this;
    for (const id of this.held.keys()) if (!this.isQueued(id)) this.held.delete(id);
    for (const message of session.state.queue) {
      const held = this.held.get(message.id);
      if (!held || !this.isQueued(message.id)) continue;
      const process = takesMessages(session.runtime.phase) ? session.process : undefined;
      if (!process || mustWaitForTurn(session.state, message.id, this.isHeld) || this.clearGuard.holds(message))
        continue;
      if (rejectIfMisplaced(session, message)) continue;
      this.held.delete(message.id);
      process.send(message, held.images);
    }
  }

  private async recall(id: string): Promise<boolean> {
    return (await this.session.process?.takeBack(id)) ?? true;
  }

  private isQueued(id: string): boolean {
    return this.session.state.queue.some((message) => message.id === id);
  }
}
