// A session on the server: its recorded state, and the parts that own the rest of it.
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Answer, QuestionDraft } from '../../question/question.ts';
import type { Agent, AgentProcess } from '../../session/agent.ts';
import type { Delta, SessionEvent, WireEvent } from '../../session/events.ts';
import { isEnding } from '../../session/lifecycle.ts';
import type { SessionInfo, SessionState } from '../../session/state.ts';
import { type Summary, summarize } from '../../session/summary.ts';
import type { Journal } from '../../store/journal.ts';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import type { Handoff } from '../history/handoff.ts';
import { type Monitor, monitorsFor } from '../monitors/index.ts';
import { Shell } from '../shell/shell.ts';
import { RoundRunner } from '../threads/round-runner.ts';
import { ChangeTracker } from '../worktrees/change-tracker.ts';
import { Delivery } from './delivery.ts';
import { SessionEnvironment } from './environment.ts';
import { Questions } from './questions.ts';
import { Recorder } from './recorder.ts';
import type { Sessions } from './registry.ts';
import { Runtime } from './runtime.ts';
import { runtimeHostFor } from './runtime-host.ts';

export class HostedSession extends Recorder {
  readonly runtime: Runtime;
  readonly env: SessionEnvironment;
  readonly rounds: RoundRunner;
  readonly changes: ChangeTracker;
  readonly delivery: Delivery = new Delivery(this);
  readonly shell: Shell = new Shell(this);
  readonly questions: Questions = new Questions(this);
  /** Runs its imports one at a time. */
  readonly imports: PQueue = new PQueue({ concurrency: 1 });
  /** Set while Claude Code's own UI has the session. */
  handoff: Handoff | undefined;
  private monitors: readonly Monitor[] = [];

  constructor(
    journal: Journal,
    state: SessionState,
    private readonly sessions: Sessions,
  ) {
    super(journal, state, (event, before, after) => this.announce(event, before, after));
    this.runtime = new Runtime(runtimeHostFor(sessions, this));
    this.env = new SessionEnvironment(this, sessions);
    this.rounds = new RoundRunner(sessions, this);
    this.changes = new ChangeTracker(sessions, this);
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

  get agent(): Agent {
    return this.sessions.agent;
  }

  get process(): AgentProcess | undefined {
    return this.runtime.process;
  }

  /** For its process's pipes. It exists from just before a start until all that the process left has been ended. */
  get processFolder(): string {
    return processFolderOf(this.journal);
  }

  /** The environment of anything run for this session. The caller's stands in until it has one of its own. */
  environment(callerEnv: Environment = {}): Environment {
    return this.env.get(callerEnv);
  }

  /** From now on, its monitors hear each event. */
  startMonitors(): void {
    this.monitors = monitorsFor(this.sessions, this);
  }

  override record(event: SessionEvent | Delta, at?: number): void {
    super.record(event.type === 'delta' ? event : maskErrors(event, this.env), at);
  }

  /** There is no answer if the question is withdrawn, as all are while the process is being ended. */
  ask(question: QuestionDraft, signal?: AbortSignal): Promise<Answer | undefined> {
    return this.runtime.phase.kind === 'stopping' ? Promise.resolve(undefined) : this.questions.ask(question, signal);
  }

  /** Its process, started if need be. A failure to start is recorded as well as thrown. */
  wake(env?: Environment): Promise<AgentProcess> {
    if (env) this.env.offer(env);
    return this.runtime.wake(env);
  }

  /** Wakes it without waiting. The transcript says so if that fails. */
  wakeSoon(env?: Environment): void {
    this.wake(env).catch(logFailure('debug', `Session ${this.id} did not wake`));
  }

  /** Stops the turn and any `!` command, and spares workflows. A process that has gone silent can only be ended. */
  async interrupt(): Promise<void> {
    this.shell.stop();
    if (this.process && !this.state.isSilent && !isEnding(this.runtime.phase)) await this.process.interrupt();
    else await this.runtime.stop();
  }

  /** Gives the session a fresh process, which gets the messages that were held for this one. */
  async restart(env?: Environment): Promise<void> {
    this.delivery.spareHeld();
    await Promise.all([this.runtime.stop(), this.wake(env)]);
  }

  private announce(event: WireEvent, before: SessionState, after: SessionState): void {
    this.sessions.announce(this, event, before, after);
    if (event.type === 'delta') return;
    this.delivery.onEvent(event, before, after);
    for (const monitor of this.monitors) {
      try {
        monitor(event, before);
      } catch (error) {
        log.error(`A monitor of ${this.id} failed at ${event.type}`, error);
      }
    }
  }
}

/** An error from Claude Code, a hook or the API may quote a credential. The conversation itself is never altered. */
function maskErrors(event: SessionEvent, env: SessionEnvironment): SessionEvent {
  if (event.type === 'noticed') return { ...event, text: env.mask(event.text) };
  if (event.type === 'process-ended' && event.failure) return { ...event, failure: env.mask(event.failure) };
  if (event.type === 'turn-ended' && event.reply.outcome === 'failed')
    return { ...event, reply: { ...event.reply, text: env.mask(event.reply.text) } };
  return event;
}

export const processFolderOf = ({ folder }: Journal): string => join(folder, 'process');
