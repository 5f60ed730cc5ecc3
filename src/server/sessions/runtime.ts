// The one owner of a session's phase and process. It feeds the state machine, and does what that calls for.
import type { AgentProcess } from '../../session/agent.ts';
import {
  ASLEEP,
  goalOf,
  isEnding,
  type LifecycleEffect,
  type LifecycleInput,
  type Lock,
  type Phase,
  refusalIn,
  stepLifecycle,
} from '../../session/lifecycle.ts';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText } from '../../text/format.ts';

/** How the effects of the life cycle reach a session. */
export interface RuntimeHost {
  /** For the log. */
  readonly id: string;
  start(callerEnv: Environment | undefined): Promise<AgentProcess>;
  /** Called once the runtime has the process. */
  onStarted(process: AgentProcess): void;
  withdrawQuestions(): void;
  recordEnd(end: ProcessEnd): void;
  /** Ends what the process left running. It never fails. */
  cleanUp(): Promise<void>;
}

export interface ProcessEnd {
  /** Missing where none was started. */
  readonly process: AgentProcess | undefined;
  readonly failure: string | undefined;
  readonly wakesAgain: boolean;
}

/** Those who wait for a process, and the environment of the first that gave one. */
interface WakeRequest extends PromiseWithResolvers<AgentProcess> {
  env?: Environment;
}

const STOPPED = 'Claude Code was stopped before it had started.';

export class Runtime {
  private current: Phase = ASLEEP;
  private child: AgentProcess | undefined;
  private wakeRequest: WakeRequest | undefined;
  private stopRequest: PromiseWithResolvers<void> | undefined;

  constructor(private readonly host: RuntimeHost) {}

  get phase(): Phase {
    return this.current;
  }

  /** The process, from its start until its exit. */
  get process(): AgentProcess | undefined {
    return this.child;
  }

  /** The environment of whoever has asked for the start that is to come. */
  get wakeEnv(): Environment | undefined {
    return this.wakeRequest?.env;
  }

  /** Why the session takes no message now, if it does not. */
  get refusal(): string | undefined {
    return refusalIn(this.current);
  }

  checkAvailable(): void {
    if (this.refusal !== undefined) throw new Refusal(this.refusal);
  }

  /** Its process, started if need be. A failure to start is recorded as well as thrown. */
  async wake(env?: Environment): Promise<AgentProcess> {
    this.checkAvailable();
    this.wakeRequest ??= Promise.withResolvers();
    this.wakeRequest.env ??= env;
    const { promise } = this.wakeRequest;
    this.step({ type: 'wake' });
    return promise;
  }

  /** Settles once the process has gone with all that it left running. With a `failure`, the session fails. */
  stop(failure?: string): Promise<void> {
    return this.end({ type: 'stop', failure });
  }

  /** Stops it for good. */
  close(reason: string, failure?: string): Promise<void> {
    return this.end({ type: 'close', reason, failure });
  }

  /** Returns the function that unlocks it. A process that is running goes on until it is stopped. */
  lock(lock: Lock): () => void {
    this.checkAvailable();
    this.step({ type: 'lock', lock });
    return () => this.step({ type: 'unlock' });
  }

  private end(input: LifecycleInput): Promise<void> {
    this.stopRequest ??= Promise.withResolvers();
    const { promise } = this.stopRequest;
    this.step(input);
    return promise;
  }

  /** An effect records events, whose listeners may call back in. So the phase changes first. */
  private step(input: LifecycleInput, startError?: unknown): void {
    const { phase, effects } = stepLifecycle(this.current, input);
    if (phase.kind !== this.current.kind) log.debug(`Session ${this.host.id} is ${phase.kind} after ${input.type}`);
    const error = this.current.kind === 'starting' ? startError : undefined;
    this.current = phase;
    this.answerRequests(error);
    for (const effect of effects) {
      // The next effect may be all that gets the session out of this phase.
      try {
        this.perform(effect);
      } catch (error) {
        log.error(`Session ${this.host.id} failed at ${effect.type}`, error);
      }
    }
  }

  /** Those who wait hear of it only after the effects, since a promise calls back later. */
  private answerRequests(startError: unknown): void {
    if (!isEnding(this.current)) {
      this.stopRequest?.resolve();
      this.stopRequest = undefined;
    }
    const { kind } = goalOf(this.current);
    if (kind === 'starting') return;
    if (kind === 'running' && this.child) this.wakeRequest?.resolve(this.child);
    else this.wakeRequest?.reject(startError ?? new Refusal(this.refusal ?? STOPPED));
    this.wakeRequest = undefined;
  }

  private perform(effect: LifecycleEffect): void {
    switch (effect.type) {
      case 'start':
        void this.start();
        break;
      case 'end-process':
        void this.child?.end().catch(logFailure('error', `The process of ${this.host.id} could not be ended`));
        break;
      case 'withdraw-questions':
        this.host.withdrawQuestions();
        break;
      case 'record-end': {
        const process = this.child;
        this.child = undefined;
        this.host.recordEnd({ process, failure: effect.failure, wakesAgain: effect.wakesAgain });
        break;
      }
      case 'clean-up':
        void this.host.cleanUp().then(() => this.step({ type: 'cleaned' }));
        break;
    }
  }

  private async start(): Promise<void> {
    try {
      this.child = await this.host.start(this.wakeRequest?.env);
    } catch (error) {
      if (error instanceof Refusal) log.info(`Session ${this.host.id} did not start: ${error.message}`);
      else log.error(`Session ${this.host.id} did not start`, error);
      return this.step({ type: 'start-failed', failure: errorText(error) }, error);
    }
    const process = this.child;
    this.step({ type: 'started' });
    void process.ended.then((failure) => this.step({ type: 'exited', failure }));
    this.host.onStarted(process);
  }
}
