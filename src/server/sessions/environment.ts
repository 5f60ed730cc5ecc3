// A session's environment lives in memory alone. After a restart it is that of whoever wakes the session, if that matches.

import type { Ask } from '../../question/question.ts';
import { envChanges, environmentQuestion, hashEnvironment, withProfile } from '../../session/environment.ts';
import type { Environment } from '../../system/paths.ts';
import { environmentOf, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { withoutSecrets } from '../../system/secrets.ts';
import { markEnvironment } from './process-cleanup.ts';
import type { Recorder } from './recorder.ts';
import type { SshAgent } from './ssh-agent.ts';

/** What the environments of all sessions share. */
export interface EnvironmentContext {
  readonly store: { readonly hashKey: string };
  readonly sshAgent: Pick<SshAgent, 'address'>;
  readonly envApprovals: EnvApprovals;
}

export class SessionEnvironment {
  /** The one that the session was made with, or that has been confirmed since. */
  private own: Environment | undefined;
  /** That of an adopted process. It is only for masking, since it has Claude Code's own variables too. */
  private adopted: Environment = {};
  /** The last start failed, and the cause may be in the environment. */
  private isSuspect = false;
  /** Ends the question that is open, with an environment that needs none. */
  private useMatching: ((env: Environment) => void) | undefined;

  constructor(
    private readonly session: Recorder,
    private readonly context: EnvironmentContext,
  ) {}

  /** For anything that is run for the session. The caller's stands in until it has its own. */
  get(callerEnv: Environment = {}): Environment {
    const { info } = this.session.state;
    const env = withProfile(this.own ?? callerEnv, info);
    const SSH_AUTH_SOCK = this.context.sshAgent.address ?? env.SSH_AUTH_SOCK;
    return markEnvironment({ ...env, SSH_AUTH_SOCK, PWD: info.cwd }, info.id);
  }

  /** For what the server runs unasked. Just after a restart, that of the command that started the server stands in. */
  get current(): Environment {
    return this.get(process.env);
  }

  /** The text without the session's credentials. */
  mask(text: string): string {
    return withoutSecrets(withoutSecrets(text, this.get()), this.adopted);
  }

  /** Its output may quote a credential before any command has brought the session's environment back. */
  noteAdopted(process: ProcessId): void {
    this.adopted = environmentOf(process);
  }

  /** The environment to run Claude Code or a `!` command in. A session that has none takes the caller's, asking if that differs. */
  async confirm(callerEnv: Environment, ask: Ask): Promise<Environment> {
    if (!this.own) await this.adopt(callerEnv, ask);
    return this.get();
  }

  /** As `confirm`, but after a start that failed, a new caller's environment gets a chance. */
  async prepareStart(callerEnv: Environment | undefined, ask: Ask): Promise<void> {
    if (!this.own || (callerEnv && this.isSuspect)) await this.adopt(callerEnv ?? process.env, ask);
  }

  noteStart(hasWorked: boolean): void {
    this.isSuspect = !hasWorked;
  }

  /** For a copy, which runs as its source does. */
  inherit(source: SessionEnvironment): void {
    this.own = source.own;
  }

  /** For the server that replaces this one. */
  get saved(): Environment | undefined {
    return this.own;
  }

  restore(saved: Environment | undefined): void {
    this.own = saved;
  }

  /** For a session whose process outlived a crash, which its environment did not: takes one that matches. */
  recover(env: Environment): void {
    if (!this.own && this.changesIn(env).length === 0) this.own = env;
  }

  /** A caller whose environment matches answers an open question by coming along. */
  offer(env: Environment): void {
    if (this.useMatching && this.changesIn(env).length === 0) this.useMatching(env);
  }

  /** Makes this environment the session's own. It asks first if a credential or an endpoint differs, and throws on a no. */
  private async adopt(env: Environment, ask: Ask): Promise<void> {
    const changes = this.changesIn(env);
    const chosen = changes.length === 0 ? env : await this.askAbout(env, ask);
    if (!chosen)
      throw new Refusal(
        `Nothing was started, because this shell has another ${changes.map(({ name }) => name).join(', ')}. Send again from a shell that has what the session was made with.`,
      );
    this.own = chosen;
    if (changes.length > 0 || !this.session.state.info.envHashes)
      this.session.record({
        type: 'configured',
        patch: { envHashes: hashEnvironment(chosen, this.context.store.hashKey) },
      });
  }

  private async askAbout(env: Environment, ask: Ask): Promise<Environment | undefined> {
    const changes = this.changesIn(env);
    const matched = new AbortController();
    this.useMatching = (matching) => matched.abort(matching);
    const isApproved = await this.context.envApprovals.decide(JSON.stringify(changes), async (answeredElsewhere) => {
      const answer = await ask(environmentQuestion(changes), AbortSignal.any([answeredElsewhere, matched.signal]));
      return answer && answer[0]?.keys[0] === 'y';
    });
    this.useMatching = undefined;
    return matched.signal.aborted ? matched.signal.reason : isApproved ? env : undefined;
  }

  private changesIn(env: Environment): ReturnType<typeof envChanges> {
    const { envHashes } = this.session.state.info;
    return envHashes ? envChanges(envHashes, hashEnvironment(env, this.context.store.hashKey)) : [];
  }
}

/** Lets one answer cover all the sessions that differ in the same way. A yes holds until a server ends or crashes. */
export class EnvApprovals {
  readonly approved = new Set<string>();
  /** By difference: aborts, with the verdict as its reason, when any of the sessions that ask is answered. */
  private readonly open = new Map<string, AbortController>();

  /** `ask` gives nothing if its question is withdrawn. */
  async decide(difference: string, ask: (signal: AbortSignal) => Promise<boolean | undefined>): Promise<boolean> {
    if (this.approved.has(difference)) return true;
    const answered = this.open.get(difference) ?? new AbortController();
    this.open.set(difference, answered);
    const verdict = await ask(answered.signal);
    if (verdict === undefined) return answered.signal.reason === true;
    if (verdict) this.approved.add(difference);
    this.open.delete(difference);
    answered.abort(verdict);
    return verdict;
  }
}
