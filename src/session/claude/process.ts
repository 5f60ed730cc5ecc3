import { PassThrough, type Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { Query, SpawnedProcess, SpawnOptions } from '@anthropic-ai/claude-agent-sdk';
import { execa } from 'execa';
import { lastWords } from '../../system/last-words.ts';
import type { Environment } from '../../system/paths.ts';
import { identify, isAlive, type ProcessId, terminate } from '../../system/processes.ts';
import { withUmask } from '../../system/umask.ts';
import { errorText } from '../../text/format.ts';
import type { Image, Message } from '../message.ts';
import { findClaude } from './binary.ts';
import { callbacksFor } from './callbacks.ts';
import { Controls } from './controls.ts';
import { gatherTokens } from './gather.ts';
import type { Host } from './host.ts';
import { objectLines } from './object-lines.ts';
import { startOptions } from './options.ts';
import { stderrEvents } from './stderr.ts';
import { translateTask } from './tasks/translate.ts';
import { translate } from './translate.ts';
import { userMessage } from './user-message.ts';

const KEPT_STDERR = 2000;
/** A process that it left behind may keep its stream of messages from ending. */
const LAST_MESSAGES_MS = 500;

type Sdk = Pick<typeof import('@anthropic-ai/claude-agent-sdk'), 'query'>;

/** One Claude Code process. All that it says goes to the host as events. */
export class ClaudeProcess extends Controls {
  protected readonly query: Query;
  /** Settles once the process is gone and all its messages are handled, with the reason unless `end` was called. */
  readonly ended: Promise<string | undefined>;
  /** Settles once its model and mode are known. */
  readonly ready: Promise<void>;
  /** When it last said anything. */
  heardAt = Date.now();
  private readonly input = new PassThrough({ objectMode: true });
  private id: ProcessId | undefined;
  private exit: Promise<string | undefined> = Promise.resolve(undefined);
  private stderr: Readable | undefined;
  private complaints = '';
  private ending = false;
  private isStreaming = false;

  static async start(host: Host, env: Environment): Promise<ClaudeProcess> {
    const binary = findClaude(env);
    // Loaded late: a server that only lists or shows sessions never needs it.
    return new ClaudeProcess(await import('@anthropic-ai/claude-agent-sdk/core'), binary, host, env);
  }

  private constructor(sdk: Sdk, binary: string, host: Host, env: Environment) {
    super(host);
    this.query = sdk.query({
      prompt: this.input,
      options: {
        ...startOptions(host.state.info, env),
        ...callbacksFor(host),
        pathToClaudeCodeExecutable: binary,
        spawnClaudeCodeProcess: (options) => this.spawn(options),
      },
    });
    this.ended = this.run();
    if (host.state.info.thread?.role === 'sub') this.guardInbox().catch(() => {});
    this.ready = this.reportSettings().catch(() => {});
  }

  send(message: Message, images: readonly Image[]): void {
    this.input.write(userMessage(message, images));
  }

  /** Closing its pipes does not end a busy process. A signal does, along with the command that it is running. */
  async end(): Promise<void> {
    this.ending = true;
    if (this.id) await terminate(this.id);
    await this.ended;
  }

  private spawn({ command, args, cwd, env }: SpawnOptions): SpawnedProcess {
    const allArgs = [...args, ...this.host.state.info.args];
    const child = withUmask(this.host.state.info.umask, () =>
      execa(command, allArgs, { cwd, env, extendEnv: false, buffer: false, reject: false }),
    );
    gatherTokens(child.stdout, () => this.isStreaming);
    this.stderr = child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.complaints = (this.complaints + text).slice(-KEPT_STDERR);
      for (const event of stderrEvents(text, this.host.state)) this.host.record(event);
    });
    // Not execa's own promise, which also waits for any grandchild that holds the pipes.
    this.exit = new Promise((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
      child.once('error', (error) => resolve(`could not start: ${error.message}`));
    });
    this.id = child.pid === undefined ? undefined : identify(child.pid);
    if (this.id) this.host.record({ type: 'process-started', process: this.id });
    return Object.assign(child, { stdout: child.stdout.pipe(objectLines()) });
  }

  private async run(): Promise<string | undefined> {
    const read = this.read().then(() => undefined, errorText);
    const trouble = await Promise.race([read, this.exit.then(() => sleep(LAST_MESSAGES_MS, undefined))]);
    const wasUnreadable = trouble !== undefined && this.id !== undefined && isAlive(this.id);
    if (this.id) await terminate(this.id);
    const exit = (await this.exit) ?? `could not start: ${trouble}`;
    const how = wasUnreadable ? `was ended, because its output could not be read: ${trouble}` : exit;
    if (this.stderr && !this.ending) await lastWords(this.stderr);
    this.query.close();
    this.input.destroy();
    if (this.ending) return undefined;
    const lines = [
      `Claude Code ${how}.`,
      stripVTControlCharacters(this.complaints).trim(),
      'Send a message to start it again.',
    ];
    return lines.filter(Boolean).join('\n');
  }

  private async read(): Promise<void> {
    for await (const message of this.query) {
      this.heardAt = Date.now();
      this.isStreaming = message.type === 'stream_event';
      // One message that can't be handled must not end the session.
      try {
        for (const event of translate(message, this.host.state)) this.host.record(event);
        if (!this.isStreaming) for (const event of translateTask(message, this.host.state)) this.host.record(event);
      } catch (error) {
        console.error(error);
      }
    }
  }
}
