import { existsSync } from 'node:fs';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import { ClaudeProcess } from '../../session/claude/process.ts';
import { canResume } from '../../session/claude/saved-messages.ts';
import type { Delta, SessionEvent } from '../../session/events.ts';
import type { Image, Message, Reply } from '../../session/message.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { type Summary, summarize } from '../../session/summary.ts';
import type { Journal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import { configFolder } from '../../system/claude-folder.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import { SESSION_VARIABLE } from '../contract.ts';
import type { Feature } from '../feature.ts';
import { withSafeDiagnostics } from './diagnostics.ts';
import { dropSpentImages, keepImages, keptImages } from './images.ts';
import { hostFor } from './process-host.ts';
import { Questions } from './questions.ts';
import { reconcile, successorOf } from './reconcile.ts';
import { type Listener, Recorder } from './recorder.ts';
import { Replies } from './replies.ts';
import { endOrphans } from './strays.ts';
import { requireTrust } from './trust.ts';

export interface Surroundings {
  readonly store: Store;
  readonly features: readonly Feature[];
  announce(session: HostedSession, ...announcement: Parameters<Listener>): void;
}

/** A session on the server: its record, and the Claude Code process that it has when it needs one. */
export class HostedSession extends Recorder {
  /** The process, while one is running. */
  claude: ClaudeProcess | undefined;
  /** Why the session can't have a process for now, as while Claude Code's own UI holds its conversation. */
  unavailable: string | undefined;
  readonly questions = new Questions((event) => this.record(event));
  private readonly replies = new Replies();
  /** That of the command that made or woke it. It is never written anywhere. */
  private env: Environment | undefined;
  private starting: Promise<ClaudeProcess> | undefined;
  private couldNotStart = false;
  private stopping: Promise<void> | undefined;
  /** Messages that came while the process was being stopped. */
  private readonly forNextProcess = new Set<string>();
  /** Messages that a feature keeps from the process for now. */
  private readonly held = new Set<string>();

  constructor(
    journal: Journal,
    state: SessionState,
    private readonly surroundings: Surroundings,
  ) {
    super(journal, state, (event, before, after) => {
      if (event.type !== 'delta') this.replies.follow(event, before, after);
      if (event.type !== 'delta') dropSpentImages(journal, event, before);
      if (after.info.thread?.role !== before.info.thread?.role) this.claude?.guardInbox().catch(() => {});
      surroundings.announce(this, event, before, after);
    });
  }

  get id(): string {
    return this.state.info.id;
  }

  get info(): SessionInfo {
    return this.state.info;
  }

  get summary(): Summary {
    return summarize(this.state);
  }

  /** The environment of anything run for this session. The caller's stands in until it has one of its own. */
  environment(callers: Environment = {}): Environment {
    return { ...(this.env ?? callers), PWD: this.info.cwd, [SESSION_VARIABLE]: this.id };
  }

  override record(event: SessionEvent | Delta, at?: number): void {
    super.record(event.type === 'delta' ? event : withSafeDiagnostics(event, this.env ?? {}), at);
  }

  ask(question: QuestionDraft, signal?: AbortSignal): Promise<Answer | undefined> {
    return this.questions.ask(question, signal);
  }

  /** Returns once the message is on disk. If it can't be delivered after that, it comes back marked unsent. */
  send(message: Message, env?: Environment, images: readonly Image[] = []): void {
    if (this.state.recentMessages.includes(message.id)) return;
    this.checkAvailable();
    keepImages(this.journal, message, images);
    this.commit({ type: 'message-accepted', message });
    this.replies.expect(message.id);
    void this.deliver(message, env, images);
  }

  resend(id: string, env: Environment): void {
    const item = this.state.items.find((each) => each.id === id);
    if (item?.kind !== 'message' || !item.unsent) throw new Refusal('That message has been sent again already.');
    const images = keptImages(this.journal, item.message);
    this.send(
      { ...item.message, id: successorOf(id), images: images.length > 0 ? item.message.images : undefined },
      env,
      images,
    );
    this.record({ type: 'message-withdrawn', id });
  }

  reply(messageId: string): Promise<Reply> {
    return this.replies.to(messageId);
  }

  /** Returns whether the message was still queued, and now will not be sent. */
  async takeBack(id: string): Promise<boolean> {
    const taken =
      this.isQueued(id) &&
      (this.claude && !this.held.has(id) ? await this.claude.takeBack(id) : true) &&
      this.isQueued(id);
    if (taken) this.record({ type: 'message-withdrawn', id });
    return taken;
  }

  /** Stops the turn, and spares workflows. A process that has gone silent can only be ended. */
  async interrupt(): Promise<void> {
    if (this.claude && !this.state.isSilent) await this.claude.interrupt();
    else await this.stop();
  }

  /** Its process, started if need be. A failure to start is recorded as well as thrown. */
  async wake(env?: Environment): Promise<ClaudeProcess> {
    while (this.stopping) await this.stopping;
    this.checkAvailable();
    // What made the last start fail may be in its environment, so a new caller's gets a chance.
    if (!this.env || (!this.starting && this.couldNotStart)) this.env = env ?? this.env;
    this.starting ??= this.start().catch((error: unknown) => {
      this.recordEnd(this.stopping ? undefined : errorText(error));
      throw error;
    });
    return this.starting;
  }

  /** Ends the process, with whatever it was doing. The next message starts another. */
  stop(): Promise<void> {
    this.stopping ??= this.endProcess().finally(() => {
      this.stopping = undefined;
    });
    return this.stopping;
  }

  /** Gives the session a fresh process, as when its environment has to change. */
  async restart(): Promise<void> {
    if (this.starting) for (const id of this.held) this.forNextProcess.add(id);
    await this.stop();
    await this.wake();
  }

  private isQueued(id: string): boolean {
    return this.state.queue.some((message) => message.id === id);
  }

  private checkAvailable(): void {
    if (this.info.closed) throw new Refusal(`${this.info.name} is closed.`);
    if (this.unavailable) throw new Refusal(this.unavailable);
  }

  private async deliver(message: Message, env: Environment | undefined, images: readonly Image[]): Promise<void> {
    const holds = this.surroundings.features.flatMap((feature) => feature.holdMessage?.(this, message) ?? []);
    if (this.stopping) this.forNextProcess.add(message.id);
    if (holds.length > 0) {
      this.held.add(message.id);
      await Promise.all(holds);
      this.held.delete(message.id);
      if (!this.isQueued(message.id)) return;
    }
    const claude = await this.wake(env).catch(() => undefined);
    if (this.isQueued(message.id)) claude?.send(message, images);
  }

  private async start(): Promise<ClaudeProcess> {
    const { features } = this.surroundings;
    for (const feature of features) await feature.beforeStart?.(this);
    if (!existsSync(this.info.cwd))
      throw new Refusal(`The folder ${this.info.cwd} is gone. Bring it back and send again, or close this session.`);
    await requireTrust(this.surroundings.store, this.info, this.environment(), async (question) =>
      this.stopping ? undefined : this.ask(question),
    );
    await this.forgetLostConversation();
    const base = this.environment();
    const env: Environment = Object.assign({}, base, ...features.map((feature) => feature.environment?.(this, base)));
    const claudeFolder = configFolder(env);
    if (claudeFolder !== this.info.claudeFolder) this.record({ type: 'configured', patch: { claudeFolder } });
    const claude = await ClaudeProcess.start(hostFor(this, features), env);
    this.claude = claude;
    void claude.ended.then((failure) => {
      for (const event of reconcile(this.state)) this.record(event);
      this.recordEnd(failure);
      if (failure !== undefined) return endOrphans(this.id);
    });
    return claude;
  }

  private async forgetLostConversation(): Promise<void> {
    const { conversation } = this.info;
    if (!conversation || (await canResume(this.environment(), conversation))) return;
    if (this.state.lastEntry)
      this.record({
        type: 'noticed',
        tone: 'warning',
        text: 'Claude Code no longer has this conversation, so Claude starts afresh.',
      });
    this.record({ type: 'configured', patch: { conversation: null } });
  }

  private async endProcess(): Promise<void> {
    if (!this.claude) this.questions.withdrawAll();
    const claude = await this.starting?.catch(() => undefined);
    await claude?.end();
  }

  private recordEnd(failure: string | undefined): void {
    this.couldNotStart = failure !== undefined && !this.claude?.hasAnswered;
    this.claude = undefined;
    this.starting = undefined;
    this.questions.withdrawAll();
    const { stream } = this.state;
    if (stream) this.record({ type: 'said', kind: stream.kind, text: stream.text });
    this.record({ type: 'process-ended', failure, spared: this.info.closed ? [] : [...this.forNextProcess] });
    this.forNextProcess.clear();
  }
}
