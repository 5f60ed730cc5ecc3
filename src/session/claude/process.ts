// One Claude Code process: starting or adopting it, turning its messages into events, and its end.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { setImmediate as callbacksRun, setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Query, SDKMessage, SDKUserMessage, SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk';
import { log, logFailure } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { identify, isAlive, type ProcessId, terminate } from '../../system/processes.ts';
import { drainOutput, withUmask } from '../../system/subprocess.ts';
import { errorText } from '../../text/format.ts';
import type { AgentHost, AgentProcess } from '../agent.ts';
import type { Image, Message } from '../message.ts';
import { findClaude } from './binary.ts';
import { callbacksFor } from './callbacks.ts';
import { Controls } from './controls.ts';
import { checkSettings, type Launch, prepareLaunch } from './launch.ts';
import { startOptions, userMessage } from './options.ts';
import { authStatusHandler, dialogOptions } from './prompts/dialogs.ts';
import { stderrEvents } from './stream/notices.ts';
import { translate } from './stream/translate.ts';
import { translateTask } from './tasks/translate.ts';
import { arePipesOpen, makePipes, spawnOnPipes } from './transport/pipes.ts';
import { repairBacklog } from './transport/repair.ts';
import { traceTo } from './transport/trace.ts';
import { type Line, type Receiver, Transport } from './transport/transport.ts';

const KEPT_STDERR = 2000;
const QUIET_MS = 5000;
/** How long a process that has gone is given to be reported in the usual way, which says how it ended. */
const EXIT_REPORT_MS = 500;
/** In its folder: an empty file that says that its settings were checked. */
const CHECKED = 'checked';

type Sdk = Pick<typeof import('@anthropic-ai/claude-agent-sdk'), 'query'>;

/** Loaded late: a server that only lists or shows sessions never needs it. */
export const loadSdk = (): Promise<Sdk> => import('@anthropic-ai/claude-agent-sdk/core');

/** The id has its start time, and the pipes are in a private folder, so no other process can pass for ours. */
export const canAdopt = (folder: string, id: ProcessId): boolean =>
  isAlive(id) && existsSync(join(folder, CHECKED)) && arePipesOpen(folder);

export class ClaudeProcess extends Controls implements AgentProcess {
  protected readonly query: Query;
  readonly ended: Promise<string | undefined>;
  readonly ready: Promise<void>;
  heardAt = Date.now();
  private readonly input = new PassThrough({ objectMode: true });
  private readonly showAuthStatus = authStatusHandler(this.host);
  /** Messages, by id, that wait until it is fit to get them. Undefined once it is. */
  private waiting: Map<string, SDKUserMessage> | undefined = new Map();
  /** Why it was ended before it got any message. */
  private refusal: string | undefined;
  private id: ProcessId | undefined;
  private transport: Transport | undefined;
  /** Settles with the words for how it ended. */
  private readonly exit = Promise.withResolvers<string>();
  private stderrTail = '';
  private isEnding = false;

  static async start(host: AgentHost, env: Environment): Promise<ClaudeProcess> {
    const binary = findClaude(env);
    const [launch, sdk] = await Promise.all([prepareLaunch(host, env), loadSdk()]);
    await makePipes(host.folder);
    return new ClaudeProcess(sdk, host, { ...launch, binary });
  }

  static async adopt(host: AgentHost): Promise<ClaudeProcess> {
    return new ClaudeProcess(await loadSdk(), host, undefined);
  }

  /** With no launch, it takes over the process that the session's state names. */
  private constructor(sdk: Sdk, host: AgentHost, launch: (Launch & { readonly binary: string }) | undefined) {
    super(host);
    const onAutoModeChosen = (): void => {
      this.wantsAutoMode = true;
    };
    this.query = sdk.query({
      prompt: this.input,
      options: {
        ...startOptions(host.state.info, launch?.env ?? {}),
        ...dialogOptions(host),
        ...callbacksFor(host, { isAdopted: !launch, onAutoModeChosen }),
        pathToClaudeCodeExecutable: launch?.binary ?? 'claude',
        spawnClaudeCodeProcess: (options) => (launch ? this.spawn(options, launch) : this.attach()),
      },
    });
    this.ended = this.awaitEnd();
    this.ready = this.reportSettings().then(callbacksRun, logFailure('debug', 'Claude Code did not finish starting'));
    if (launch) this.check(launch).catch(logFailure('error', 'Claude Code could not be stopped'));
    else this.goOn().catch(logFailure('debug', 'An adopted Claude Code ended before it was asked again'));
  }

  send(message: Message, images: readonly Image[]): void {
    if (this.waiting) this.waiting.set(message.id, userMessage(message, images));
    else this.input.write(userMessage(message, images));
  }

  override async takeBack(messageId: string): Promise<boolean> {
    return this.waiting ? this.waiting.delete(messageId) : super.takeBack(messageId);
  }

  /** Closing its pipes does not end a busy process. A signal does, along with the command that it is running. */
  async end(): Promise<void> {
    this.isEnding = true;
    if (this.id) await terminate(this.id);
    this.noteIfGone();
    await this.ended;
  }

  /** A Mac may not report that a pipe's last writer has gone, so a ping looks for itself. */
  override ping(): Promise<void> {
    this.noteIfGone();
    return super.ping();
  }

  private noteIfGone(): void {
    if (this.id && !isAlive(this.id)) void sleep(EXIT_REPORT_MS).then(() => this.exit.resolve('has ended'));
  }

  /** Lets messages through once the settings are as they must be, or else ends the process. */
  private async check(launch: Launch): Promise<void> {
    this.reportRetention().catch(logFailure('debug', 'Claude Code did not give its settings'));
    try {
      if (launch.lateSettings) await this.query.applyFlagSettings(launch.lateSettings);
      const settings = await this.reportedSettings();
      if (settings) await checkSettings(this.host, launch, settings);
      else if (launch.declinedKey && launch.lateSettings) throw new Error('It did not say which API key it has.');
      writeFileSync(join(this.host.folder, CHECKED), '', { mode: 0o600 });
      this.sendWaiting();
    } catch (error) {
      if (!this.id || !isAlive(this.id)) return log.debug('Claude Code ended as it started', error);
      this.refusal = `was stopped. ${errorText(error)}`;
      await terminate(this.id);
    }
  }

  /**
   * Goes on with an adopted process. A hook's request that the last server lost would hold its work up for good. So once
   * it has gone quiet, when no other hook is likely to be open, an `initialize` with hooks has it give those up.
   */
  private async goOn(): Promise<void> {
    await this.ready;
    this.sendWaiting();
    while (Date.now() - this.heardAt < QUIET_MS) await sleep(QUIET_MS, undefined, { ref: false });
    const { busy, process } = this.host.state;
    if (busy && process?.pid === this.id?.pid) await this.query.reinitialize();
  }

  /** An adopted process may turn out to have had some of them from the last server. */
  private sendWaiting(): void {
    const { queue, delivered = [] } = this.host.state;
    for (const [id, message] of this.waiting ?? [])
      if (queue.some((queued) => queued.id === id) && !delivered.includes(id)) this.input.write(message);
    this.waiting = undefined;
  }

  private spawn({ command, args, cwd, env }: SpawnOptions, launch: Launch): SpawnedProcess {
    const { folder, traceFile, state } = this.host;
    const child = withUmask(state.info.umask, () =>
      spawnOnPipes(folder, command, [...args, ...launch.args], { cwd, env }),
    );
    // Not the end of its output, which also waits for any grandchild that holds the pipes.
    child.once('exit', (code, signal) =>
      this.exit.resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
    );
    child.once('error', (error) => this.exit.resolve(`could not start: ${error.message}`));
    this.id = child.pid === undefined ? undefined : identify(child.pid);
    if (this.id) this.host.record({ type: 'process-started', process: this.id });
    return this.connect({ trace: traceTo(traceFile, env) }).forSdk;
  }

  private attach(): SpawnedProcess {
    const [{ process, cursor }, now] = [this.host.state, Date.now()];
    this.id = process;
    const transport = this.connect({
      adoption: { cursor, repair: (backlog, state) => repairBacklog(this.host.state, backlog, state, now) },
    });
    void transport.pipes.closed.then(() => this.exit.resolve('has ended'));
    return transport.forSdk;
  }

  private connect(options: Omit<Receiver, 'onMessage'>): Transport {
    this.transport = new Transport(this.host.folder, { ...options, onMessage: (line) => this.handle(line) });
    this.transport.pipes.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderrTail = (this.stderrTail + text).slice(-KEPT_STDERR);
      for (const event of stderrEvents(text, this.host.state)) this.host.record(event);
    });
    return this.transport;
  }

  private handle(line: Line): boolean {
    const message = line as SDKMessage;
    this.heardAt = Date.now();
    return this.host.recordTogether(line.uuid, () => {
      // One message that can't be handled must not end the session.
      try {
        if (message.type === 'auth_status') this.showAuthStatus(message);
        if ('fast_mode_state' in message) this.reportSpeed(message.fast_mode_state);
        for (const event of translate(message, this.host.state)) this.record(event);
        if (message.type === 'stream_event') return;
        for (const event of translateTask(message, this.host.state)) this.host.record(event);
      } catch (error) {
        log.error(`A ${message.type} message could not be handled`, error);
      }
    });
  }

  private async awaitEnd(): Promise<string | undefined> {
    // The SDK gets no messages. Its stream ends early only if the process could not be started or reached.
    const failed = Array.fromAsync(this.query).then(
      () => this.exit.promise,
      (error: unknown) => `could not be reached: ${errorText(error)}`,
    );
    const how = await Promise.race([this.exit.promise, failed]);
    if (this.id) await terminate(this.id);
    const pipes = this.transport?.pipes;
    if (pipes) await Promise.all([drainOutput(pipes.stdout.resume()), drainOutput(pipes.stderr)]);
    this.transport?.close();
    this.query.close();
    this.input.destroy();
    if (this.isEnding) return undefined;
    const lines = [
      `Claude Code ${this.refusal ?? `${how}.`}`,
      stripVTControlCharacters(this.stderrTail).trim(),
      'Send a message to start it again.',
    ];
    return lines.filter(Boolean).join('\n');
  }
}
