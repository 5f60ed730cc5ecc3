import { existsSync } from 'node:fs';
import PQueue from 'p-queue';
import type { Answer, Ask, QuestionDraft } from '../../question/question.ts';
import type { Agent } from '../../session/agent.ts';
import { ClaudeProcess } from '../../session/claude/process.ts';
import { profileOf } from '../../session/environment.ts';
import type { Delta, SessionEvent } from '../../session/events.ts';
import type { Image, Message, Reply } from '../../session/message.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { type Summary, summarize } from '../../session/summary.ts';
import type { Journal } from '../../store/journal.ts';
import type { Store } from '../../store/store.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';
import type { Feature } from '../feature.ts';
import { withSafeDiagnostics } from './diagnostics.ts';
import { dropSpentImages, savedImages, saveImages } from './images.ts';
import { endOrphans } from './process-cleanup.ts';
import { hostFor } from './process-host.ts';
import { Questions } from './questions.ts';
import { reconcile, successorOf } from './reconcile.ts';
import { type Listener, Recorder } from './recorder.ts';
import { Replies } from './replies.ts';
import { noteRetention, requireConversation } from './retention.ts';
import { type EnvironmentContext, SessionEnvironment } from './session-environment.ts';
import { requireTrust } from './trust.ts';

export interface Surroundings extends EnvironmentContext {
  readonly store: Store;
  readonly agent: Agent;
  readonly features: readonly Feature[];
  renewConversations(): void;
  announce(session: HostedSession, ...announcement: Parameters<Listener>): void;
}

/** A session on the server: its record, and the Claude Code process that it has when it needs one. */
export class HostedSession extends Recorder {
  /** The process, while one is running. */
  claude: ClaudeProcess | undefined;
  /** Why the session can't have a process for now, as while Claude Code's own UI holds its conversation. */
  unavailable: string | undefined;
  readonly questions = new Questions((event) => this.record(event));
  /** Runs its imports one at a time. */
  readonly imports = new PQueue({ concurrency: 1 });
  private readonly replies = new Replies();
  private readonly env: SessionEnvironment;
  private starting: Promise<ClaudeProcess> | undefined;
  /** Settles once the last process has gone with all that it left running. */
  private cleanup: Promise<void> | undefined;
  private couldNotStart = false;
  private stopping: Promise<void> | undefined;
  /** Why the stop that is under way counts as a failure. */
  private stopFailure: string | undefined;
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
      if (after.info.thread?.role !== before.info.thread?.role)
        this.claude
          ?.guardInbox()
          .catch((error: unknown) => this.stop(`Its inbox could not be guarded. ${errorText(error)}`));
      surroundings.announce(this, event, before, after);
    });
    this.env = new SessionEnvironment(this, surroundings);
  }

  get id(): string {
    return this.state.info.id;
  }

  get agent(): Agent {
    return this.surroundings.agent;
  }

  get info(): SessionInfo {
    return this.state.info;
  }

  get summary(): Summary {
    return summarize(this.state);
  }

  /** The environment of anything run for this session. The caller's stands in until it has one of its own. */
  environment(callers: Environment = {}): Environment {
    return this.env.get(callers);
  }

  /** The environment to run Claude Code in. A session that has none takes the caller's, asking if that differs. */
  async confirmEnvironment(callers: Environment): Promise<Environment> {
    if (!this.env.isKnown) await this.env.adopt(callers, (question, signal) => this.ask(question, signal));
    return this.environment();
  }

  /** For a copy, which runs as its source does. */
  inheritEnvironment(source: HostedSession): void {
    this.env.inherit(source.env);
  }

  override record(event: SessionEvent | Delta, at?: number): void {
    super.record(event.type === 'delta' ? event : withSafeDiagnostics(event, this.environment()), at);
  }

  ask(question: QuestionDraft, signal?: AbortSignal): Promise<Answer | undefined> {
    return this.stopping ? Promise.resolve(undefined) : this.questions.ask(question, signal);
  }

  /** Returns once the message is on disk. If it can't be delivered after that, it comes back marked unsent. */
  send(message: Message, env?: Environment, images: readonly Image[] = []): void {
    if (this.state.recentMessages.includes(message.id)) return;
    this.checkAvailable();
    saveImages(this.journal, message, images);
    this.commit({ type: 'message-accepted', message });
    this.replies.expect(message.id);
    void this.deliver(message, env, images);
  }

  resend(id: string, env: Environment): void {
    const item = this.state.items.find((each) => each.id === id);
    if (item?.kind !== 'message' || item.delivery !== 'unsent')
      throw new Refusal('That message has been sent again already.');
    const images = savedImages(this.journal, item.message);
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
    if (env) this.env.offer(env);
    this.starting ??= this.start(env).catch((error: unknown) => {
      this.recordEnd(this.stopping ? undefined : errorText(error));
      throw error;
    });
    return this.starting;
  }

  /** Ends the process, with whatever it was doing. The next message starts another. With a reason, the session fails. */
  stop(failure?: string): Promise<void> {
    this.stopFailure ??= failure;
    this.stopping ??= this.endProcess().finally(() => {
      this.stopping = undefined;
      this.stopFailure = undefined;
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

  private async start(callers: Environment | undefined): Promise<ClaudeProcess> {
    const { features, store } = this.surroundings;
    const ask: Ask = (question, signal) => this.ask(question, signal);
    // What made the last start fail may be in its environment, so a new caller's gets a chance.
    if (!this.env.isKnown || (callers && this.couldNotStart)) await this.env.adopt(callers ?? {}, ask);
    if (!this.info.claudeFolder)
      this.record({ type: 'configured', patch: profileOf(this.environment(), this.info.cwd) });
    for (const feature of features) await feature.beforeStart?.(this);
    if (!existsSync(this.info.cwd))
      throw new Refusal(`The folder ${this.info.cwd} is gone. Bring it back and send again, or close this session.`);
    await requireTrust({ store, agent: this.agent }, this.info, this.environment(), ask);
    await requireConversation(this, ask);
    // Claude Code cleans up as it starts.
    this.surroundings.renewConversations();
    const base = this.environment();
    const env: Environment = Object.assign({}, base, ...features.map((feature) => feature.environment?.(this, base)));
    await this.cleanup;
    const claude = await ClaudeProcess.start(hostFor(this, features), env);
    this.claude = claude;
    claude.settings().then(
      (settings) => noteRetention(this, settings),
      () => {},
    );
    this.cleanup = claude.ended.then((failure) => {
      for (const event of reconcile(this.state, this.agent.conversations)) this.record(event);
      this.recordEnd(failure);
      return endOrphans(this.id);
    });
    return claude;
  }

  private async endProcess(): Promise<void> {
    if (!this.claude) this.questions.withdrawAll();
    const claude = await this.starting?.catch(() => undefined);
    await claude?.end();
    await this.cleanup;
    if (this.stopFailure !== this.state.failure && this.stopFailure) this.recordEnd(undefined);
  }

  private recordEnd(failure: string | undefined): void {
    this.couldNotStart = failure !== undefined && !this.claude?.hasAnswered;
    this.claude = undefined;
    this.starting = undefined;
    this.questions.withdrawAll();
    const { stream } = this.state;
    if (stream) this.record({ type: 'said', kind: stream.kind, text: stream.text });
    this.record({
      type: 'process-ended',
      failure: failure ?? this.stopFailure,
      spared: this.info.closed ? [] : [...this.forNextProcess],
    });
    this.forNextProcess.clear();
  }
}
