import { type MethodName, type Params, RETRIED_METHODS, type Result, type Update } from '../server/contract.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { printable } from '../text/printable.ts';
import { ConnectionLost, NeedsUser, NoServer, Offline } from './channel.ts';
import { ServerClock } from './clock.ts';
import type { Connection } from './connection.ts';
import { newCommandId } from './connection.ts';
import type { Greeted } from './handshake.ts';
import type { Link, LinkStatus } from './link.ts';

/** The waits between attempts. The last one repeats. */
const BACK_OFF_MS = [100, 500, 1000, 2000, 4000, 8000];
/** A connection that breaks sooner than this does not reset the back-off. */
const STABLE_AFTER_MS = 5000;

interface PendingCall {
  readonly isRetried: boolean;
  sendOn(connection: Connection): void;
  reject(error: Error): void;
}

/** A link made of one connection after another. Only retried calls outlive the connection that they were sent on. */
export class ServerLink implements Link {
  status: LinkStatus = { state: 'connecting' };
  private readonly pending = new Set<PendingCall>();
  private readonly updateListeners: ((update: Update) => void)[] = [];
  private readonly statusListeners: ((status: LinkStatus) => void)[] = [];
  private readonly clock = new ServerClock();
  private readonly closing = new AbortController();
  private connection: Connection | undefined;
  private connecting = false;
  private failures = 0;
  private nextAttempt: NodeJS.Timeout | undefined;
  /** Why calls fail, once nothing more will be tried unasked. */
  private refusal: Refusal | undefined;

  constructor(
    readonly host: string,
    private readonly connect: (signal: AbortSignal) => Promise<Greeted>,
    private readonly persistent: boolean,
  ) {
    this.retry();
  }

  call<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    if (this.refusal) return Promise.reject(this.refusal);
    const isRetried = RETRIED_METHODS.has(method);
    // A link that is not persistent makes one attempt, for a command that the user is waiting on.
    if (!this.connection && !isRetried && this.persistent)
      return Promise.reject(new Offline(`Not connected to ${this.serverName}, so nothing was done.`));
    const commandId = newCommandId();
    return new Promise((resolve, reject) => {
      const call: PendingCall = {
        isRetried,
        reject,
        sendOn: (connection) => {
          const deadline = isRetried ? undefined : this.now() + connection.timeoutMs;
          connection.request(method, params, { commandId, deadline }).then(
            (result) => this.pending.delete(call) && resolve(result),
            (error) => {
              if (error instanceof ConnectionLost || !this.pending.delete(call)) return;
              // If it missed its deadline because a clock was changed, the next call must not.
              if (this.persistent) connection.ping().catch(() => {});
              reject(error);
            },
          );
        },
      };
      this.pending.add(call);
      if (this.connection) call.sendOn(this.connection);
    });
  }

  onUpdate(listener: (update: Update) => void): void {
    this.updateListeners.push(listener);
  }

  onStatus(listener: (status: LinkStatus) => void): void {
    this.statusListeners.push(listener);
  }

  now(): number {
    return this.clock.now();
  }

  retry(): void {
    if (this.connection || this.closing.signal.aborted) return;
    this.refusal = undefined;
    this.failures = 0;
    if (!this.connecting) this.attempt();
    this.report({ state: 'connecting' });
  }

  close(): void {
    this.closing.abort();
    clearTimeout(this.nextAttempt);
    this.connection?.close();
    // Nobody is left to hear how the pending calls went.
    this.pending.clear();
  }

  private async attempt(): Promise<void> {
    clearTimeout(this.nextAttempt);
    this.connecting = true;
    const outcome = await this.connect(this.closing.signal).catch((error: unknown) => ({ error }));
    this.connecting = false;
    if ('error' in outcome) this.fail(outcome.error);
    else if (this.closing.signal.aborted) outcome.connection.close();
    else await this.serve(outcome);
  }

  private async serve({ connection, greeting }: Greeted): Promise<void> {
    const upSince = performance.now();
    let ending = false;
    connection.onTime = (now) => this.clock.set(now);
    connection.onUpdate = (update) => {
      ending ||= update.ending === true;
      for (const listener of this.updateListeners) listener(update);
    };
    this.clock.set(greeting.now);
    this.connection = connection;
    for (const call of this.pending) call.sendOn(connection);
    this.report({ state: 'up', greeting });

    const reason = await connection.closed;
    this.connection = undefined;
    if (performance.now() - upSince > STABLE_AFTER_MS) this.failures = 0;
    this.fail(ending ? new NoServer() : reason);
  }

  private fail(error: unknown): void {
    if (this.closing.signal.aborted) return;
    const reason = printable(errorText(error));
    const needsUser = error instanceof NeedsUser;
    const ended = error instanceof NoServer;
    if (ended || !this.persistent) this.refuseCalls(ended ? error : new Refusal(reason));
    else if (!needsUser) this.backOff();
    this.dropUnansweredCalls();
    this.report(ended ? { state: 'ended' } : { state: 'down', reason, needsUser });
  }

  private backOff(): void {
    this.nextAttempt = setTimeout(() => this.attempt(), BACK_OFF_MS[this.failures++] ?? BACK_OFF_MS.at(-1));
  }

  private dropUnansweredCalls(): void {
    const reason = `The link to ${this.serverName} broke before the answer came. Check whether that was done: it is not sent again.`;
    for (const call of this.pending) if (!call.isRetried && this.pending.delete(call)) call.reject(new Offline(reason));
  }

  private get serverName(): string {
    return this.host || 'the server';
  }

  private refuseCalls(refusal: Refusal): void {
    this.refusal = refusal;
    for (const call of this.pending) call.reject(refusal);
    this.pending.clear();
  }

  private report(status: LinkStatus): void {
    this.status = status;
    for (const listener of this.statusListeners) listener(status);
  }
}
