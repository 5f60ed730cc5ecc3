// The implementation of `Link`: reconnecting with back-off, the calls that await a response, and the server's clock.
import pRetry from 'p-retry';
import {
  type MethodName,
  type Params,
  RETRIED_METHODS,
  type Result,
  SAVING_METHODS,
  type Update,
} from '../server/contract.ts';
import { log } from '../system/log.ts';
import { Refusal } from '../system/refusal.ts';
import { errorText } from '../text/format.ts';
import { printable } from '../text/printable.ts';
import { type Connection, newCommandId } from './connection.ts';
import { ConnectionLost, NeedsUser, NoServer, Offline } from './errors.ts';
import type { Greeted } from './handshake.ts';
import { type Link, type LinkStatus, LOCAL_HOST } from './link.ts';

const BACK_OFF = { factor: 2.5, maxTimeout: 8000 };
/** The first wait, and how long a connection must last to reset the back-off. A login costs more than a local start. */
const PACE = { local: { minTimeout: 5, stableAfterMs: 300 }, ssh: { minTimeout: 100, stableAfterMs: 5000 } };

interface PendingCall {
  readonly method: MethodName;
  readonly commandId: string;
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
  /** The attempt under way, from dialling until its connection is lost. It always rejects, with the reason. */
  private attempt: Promise<never> | undefined;
  private saving: Connection | undefined;
  private retries = new AbortController();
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
        method,
        commandId,
        isRetried,
        reject,
        sendOn: (connection) => {
          const deadline = isRetried ? undefined : this.now() + connection.timeoutMs;
          connection.request(method, params, { commandId, deadline }).then(
            (result) => this.pending.delete(call) && resolve(result),
            (error) => {
              if (error instanceof ConnectionLost || !this.pending.delete(call)) return;
              // Read the clock again, in case the call missed its deadline because a clock was changed.
              if (this.persistent) void connection.ping();
              reject(error);
            },
          );
        },
      };
      this.pending.add(call);
      if (this.connection) call.sendOn(this.connection);
      else if (this.saving && SAVING_METHODS.has(method)) call.sendOn(this.saving);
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
    this.restartRetries();
    this.setStatus({ state: 'connecting' });
  }

  saveThrough(connection: Connection): void {
    this.saving = connection;
    for (const call of this.pending) if (SAVING_METHODS.has(call.method)) call.sendOn(connection);
  }

  close(): void {
    this.saving?.close();
    this.closing.abort();
    this.retries.abort();
    this.connection?.close();
    // The client is leaving, so the pending calls are never answered.
    this.pending.clear();
  }

  /** Tries again and again, from the shortest wait. An attempt that is under way counts as the first. */
  private restartRetries(): void {
    this.retries.abort();
    this.retries = new AbortController();
    const { signal } = this.retries;
    const attempt = (): Promise<never> => {
      this.attempt ??= this.connectOnce();
      return this.attempt;
    };
    pRetry(attempt, {
      ...BACK_OFF,
      minTimeout: this.pace.minTimeout,
      retries: this.persistent ? Infinity : 0,
      signal,
      onFailedAttempt: ({ error }) => this.fail(error),
      shouldRetry: ({ error }) => !(error instanceof NeedsUser),
    }).catch((error) => {
      // A refusal is the last attempt's, which `fail` has reported.
      if (!signal.aborted && !(error instanceof Refusal)) log.error(`Gave up on ${this.serverName}.`, error);
    });
  }

  private async connectOnce(): Promise<never> {
    try {
      while (true) {
        const greeted = await this.connect(this.closing.signal);
        if (this.closing.signal.aborted) greeted.connection.close();
        const reason = await (this.closing.signal.aborted ? greeted.connection.closed : this.serve(greeted));
        if (reason !== 'replaced') throw reason;
      }
    } catch (error) {
      if (error instanceof Refusal) throw error;
      log.error(`Fault in the link to ${this.serverName}.`, error);
      throw new ConnectionLost(errorText(error));
    } finally {
      this.connection?.close();
      this.connection = undefined;
      this.attempt = undefined;
    }
  }

  /** Uses a connection until it is lost, and returns why it was. A server's replacement is no failure of any link. */
  private async serve({ connection, greeting }: Greeted): Promise<Refusal | 'replaced'> {
    const upSince = performance.now();
    let ending = false;
    let replaced: Update['replaced'];
    connection.onTime = (now) => this.clock.set(now);
    connection.onUpdate = (update) => {
      ending ||= update.ending === true;
      replaced ??= update.replaced;
      for (const listener of this.updateListeners) listener(update);
    };
    this.clock.set(greeting.now);
    this.connection = connection;
    for (const call of this.pending) call.sendOn(connection);
    this.setStatus({ state: 'up', greeting });

    const reason = await connection.closed;
    if (this.closing.signal.aborted) return reason;
    if (replaced) {
      const { unfinished } = replaced;
      this.connection = undefined;
      this.dropUnansweredCalls(({ commandId }) => unfinished.includes(commandId));
      this.setStatus({ state: 'connecting' });
      return 'replaced';
    }
    if (performance.now() - upSince > this.pace.stableAfterMs) this.restartRetries();
    return ending ? new NoServer() : reason;
  }

  private fail(error: Error): void {
    const reason = printable(error.message);
    const needsUser = error instanceof NeedsUser;
    const ended = error instanceof NoServer;
    if (ended || !this.persistent) this.refuseCalls(ended ? error : new Refusal(reason));
    log[ended || !this.persistent ? 'debug' : 'warn'](`The link to ${this.serverName} is down: ${reason}`);
    this.dropUnansweredCalls();
    this.setStatus(ended ? { state: 'ended', cause: error } : { state: 'down', reason, needsUser, cause: error });
  }

  private dropUnansweredCalls(mayHaveRun: (call: PendingCall) => boolean = () => true): void {
    const reason = `The link to ${this.serverName} broke before the answer came. Check whether that was done: it is not sent again.`;
    for (const call of this.pending)
      if (!call.isRetried && mayHaveRun(call) && this.pending.delete(call)) call.reject(new Offline(reason));
  }

  private get pace(): typeof PACE.local {
    return this.host === LOCAL_HOST ? PACE.local : PACE.ssh;
  }

  private get serverName(): string {
    return this.host || 'the server';
  }

  private refuseCalls(refusal: Refusal): void {
    this.refusal = refusal;
    for (const call of this.pending) call.reject(refusal);
    this.pending.clear();
  }

  private setStatus(status: LinkStatus): void {
    this.status = status;
    for (const listener of this.statusListeners) listener(status);
  }
}

/** A reading further behind than this comes from a clock that differs, not from a slow link. */
const MAX_DELAY_MS = 1000;

/** A server's time, as seen from a machine whose own clock may differ. */
export class ServerClock {
  private offset = 0;
  private latest = 0;

  /** Takes in a reading that has just arrived. */
  set(serverNow: number): void {
    // A reading is old by the time it spent on the way, so the one that is furthest ahead is the most accurate.
    const offset = serverNow - Date.now();
    if (offset > this.offset || this.offset - offset > MAX_DELAY_MS) this.offset = offset;
  }

  now(): number {
    this.latest = Math.max(this.latest, Date.now() + this.offset);
    return this.latest;
  }
}
