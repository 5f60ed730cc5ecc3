// One Claude Code process: starting it, reading its messages, and its end.
import { spawn } from 'node:child_process';
import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Query, SDKUserMessage, SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk';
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
import { batchTokens, objectLines } from './stream/output.ts';
import { translate } from './stream/translate.ts';
import { translateTask } from './tasks/translate.ts';
import { traceProtocol } from './trace.ts';

const KEPT_STDERR = 2000;
/** A process that it left behind may keep its stream of messages from ending. */
const LAST_MESSAGES_MS = 500;

type Sdk = Pick<typeof import('@anthropic-ai/claude-agent-sdk'), 'query'>;

export class ClaudeProcess extends Controls implements AgentProcess {
  protected readonly query: Query;
  readonly ended: Promise<string | undefined>;
  protected readonly ready: Promise<void>;
  heardAt = Date.now();
  private readonly input = new PassThrough({ objectMode: true });
  /** Messages, by id, that wait for its settings to be checked. Undefined once they have been. */
  private waiting: Map<string, SDKUserMessage> | undefined = new Map();
  /** Why it was ended before it got any message. */
  private refusal: string | undefined;
  private id: ProcessId | undefined;
  private exit: Promise<string | undefined> = Promise.resolve(undefined);
  private stderr: Readable | undefined;
  private complaints = '';
  private ending = false;
  private isStreaming = false;

  static async start(host: AgentHost, env: Environment): Promise<ClaudeProcess> {
    const binary = findClaude(env);
    const launch = await prepareLaunch(host, env);
    // Loaded late: a server that only lists or shows sessions never needs it.
    return new ClaudeProcess(await import('@anthropic-ai/claude-agent-sdk/core'), binary, host, launch);
  }

  private constructor(sdk: Sdk, binary: string, host: AgentHost, launch: Launch) {
    super(host);
    this.query = sdk.query({
      prompt: this.input,
      options: {
        ...startOptions(host.state.info, launch.env),
        ...dialogOptions(host),
        ...callbacksFor(host, () => {
          this.wantsAutoMode = true;
        }),
        pathToClaudeCodeExecutable: binary,
        spawnClaudeCodeProcess: (options) => this.spawn(options, launch.args),
      },
    });
    this.ended = this.run();
    this.ready = this.reportSettings().catch(logFailure('debug', 'Claude Code did not finish starting'));
    this.reportRetention().catch(logFailure('debug', 'Claude Code did not give its settings'));
    this.admitMessages(launch).catch(logFailure('error', 'Claude Code could not be stopped'));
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
    this.ending = true;
    if (this.id) await terminate(this.id);
    await this.ended;
  }

  /** Lets messages through once the settings are as they must be, or else ends the process. */
  private async admitMessages(launch: Launch): Promise<void> {
    try {
      if (launch.lateSettings) await this.query.applyFlagSettings(launch.lateSettings);
      const settings = await this.reportedSettings();
      if (settings) await checkSettings(this.host, launch, settings);
      else if (launch.declinedKey && launch.lateSettings) throw new Error('It did not say which API key it has.');
      for (const message of this.waiting?.values() ?? []) this.input.write(message);
      this.waiting = undefined;
    } catch (error) {
      if (!this.id || !isAlive(this.id)) return log.debug('Claude Code ended as it started', error);
      this.refusal = `was stopped. ${errorText(error)}`;
      await terminate(this.id);
    }
  }

  private spawn({ command, args, cwd, env }: SpawnOptions, flags: readonly string[]): SpawnedProcess {
    const allArgs = [...args, ...flags];
    const child = withUmask(this.host.state.info.umask, () => spawn(command, allArgs, { cwd, env }));
    batchTokens(child.stdout, () => this.isStreaming);
    this.stderr = child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.complaints = (this.complaints + text).slice(-KEPT_STDERR);
      for (const event of stderrEvents(text, this.host.state)) this.host.record(event);
    });
    // Not `close`, which also waits for any grandchild that holds the pipes.
    this.exit = new Promise((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
      child.once('error', (error) => resolve(`could not start: ${error.message}`));
    });
    // A write may cross its exit, which is what gets reported.
    child.stdin.on('error', logFailure('debug', 'A write to Claude Code failed'));
    this.id = child.pid === undefined ? undefined : identify(child.pid);
    if (this.id) this.host.record({ type: 'process-started', process: this.id });
    const pipes = { stdin: child.stdin, stdout: child.stdout.pipe(objectLines()) };
    return Object.assign(child, traceProtocol(pipes, this.host.folder, env));
  }

  private async run(): Promise<string | undefined> {
    const read = this.read().then(() => undefined, errorText);
    const trouble = await Promise.race([read, this.exit.then(() => sleep(LAST_MESSAGES_MS, undefined))]);
    const wasUnreadable = trouble !== undefined && this.id !== undefined && isAlive(this.id);
    if (this.id) await terminate(this.id);
    const exit = (await this.exit) ?? `could not start: ${trouble}`;
    const how = wasUnreadable ? `was ended, because its output could not be read: ${trouble}` : exit;
    if (this.stderr && !this.ending) await drainOutput(this.stderr);
    this.query.close();
    this.input.destroy();
    if (this.ending) return undefined;
    const lines = [
      `Claude Code ${this.refusal ?? `${how}.`}`,
      stripVTControlCharacters(this.complaints).trim(),
      'Send a message to start it again.',
    ];
    return lines.filter(Boolean).join('\n');
  }

  private async read(): Promise<void> {
    const showAuthStatus = authStatusHandler(this.host);
    for await (const message of this.query) {
      this.heardAt = Date.now();
      this.isStreaming = message.type === 'stream_event';
      // One message that can't be handled must not end the session.
      try {
        if (message.type === 'auth_status') showAuthStatus(message);
        if ('fast_mode_state' in message) this.reportSpeed(message.fast_mode_state);
        for (const event of translate(message, this.host.state)) this.record(event);
        if (!this.isStreaming) for (const event of translateTask(message, this.host.state)) this.host.record(event);
      } catch (error) {
        log.error(`A ${message.type} message could not be handled`, error);
      }
    }
  }
}
