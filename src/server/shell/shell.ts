// A session's `!` commands, of which one runs at a time. A command outlives its server, and the next one adopts it.
import { randomUUID } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { goalOf } from '../../session/lifecycle.ts';
import { type Message, shellMessage } from '../../session/message.ts';
import { shellFolder } from '../../session/state.ts';
import { log } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import { errorText, oneLine } from '../../text/format.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { setShellFolder, updateLocation } from '../sessions/location.ts';
import { adoptCommand, readResult, runCommand } from './run.ts';

/** Under what Linux lets one argument hold. */
const COMMAND_BYTES = 100_000;
const POLL_MS = 25;
/** Longer than it takes to kill a command that ignores SIGTERM. */
const STOP_TIMEOUT_MS = 5000;

export class Shell {
  /** Stops the command that is running. */
  private running: AbortController | undefined;

  constructor(private readonly session: HostedSession) {}

  /** Runs a command and gives Claude its output. Its environment marks it as the session's, so it ends with that. */
  async run(command: string, env: Environment): Promise<void> {
    if (this.running) throw new Refusal('A shell command is still running. Esc stops it.');
    if (command.includes('\0') || Buffer.byteLength(command) > COMMAND_BYTES)
      throw new Refusal('A shell command may be up to 100 kB, with no NUL in it.');
    this.session.runtime.checkAvailable();
    this.session.record({ type: 'shell-changed', command });
    await this.report((stop) => this.start(command, env, stop), env);
  }

  /** After a restart: follows the last server's command to its end, which may have come already. */
  async adopt(): Promise<void> {
    const { session } = this;
    const { shellCommand, shellProcess } = session.state;
    if (shellCommand === undefined) return;
    if (!shellProcess) return this.cutOff();
    try {
      await this.report(async (stop) =>
        shellMessage(shellCommand, await adoptCommand(shellProcess.leader, this.folder, stop), shellProcess.messageId),
      );
    } catch (error) {
      log.warn(`The output of a command of ${session.id} was not delivered`, error);
      const text = `Claude did not get the output of !${oneLine(shellCommand)}. ${errorText(error)}`;
      if (!this.isClosed) session.record({ type: 'noticed', tone: 'warning', text });
    }
  }

  /** For a command that ended with the last server: queues what it had printed, and wakes nothing. */
  cutOff(at?: number): void {
    const { session } = this;
    const { shellCommand, shellProcess, recentMessages } = session.state;
    if (shellCommand === undefined) return;
    if (!shellProcess) {
      const text = `The server stopped before it had any output of !${oneLine(shellCommand)}. It is not run again.`;
      session.record({ type: 'noticed', tone: 'warning', text }, at);
    } else if (!recentMessages.includes(shellProcess.messageId)) {
      const message = shellMessage(shellCommand, readResult(this.folder), shellProcess.messageId);
      session.record({ type: 'message-accepted', message }, at);
    }
    this.clear(at);
  }

  stop(): void {
    this.running?.abort();
  }

  /** Stops the command, and waits for its output to reach the conversation. */
  async stopAndWait(): Promise<void> {
    if (!this.running) return;
    this.stop();
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    const isUndelivered = (): boolean => this.session.state.queue.length > 0 && !this.session.state.turn;
    while ((this.running || isUndelivered()) && Date.now() < deadline) await sleep(POLL_MS);
  }

  private get folder(): string {
    return join(this.session.journal.folder, 'shell');
  }

  /** The session was closed, or the server is ending. */
  private get isClosed(): boolean {
    return goalOf(this.session.runtime.phase).kind === 'closed';
  }

  /** The message's id was stored with the command, so a server that dies here can't cause a second delivery. */
  private async report(run: (stop: AbortSignal) => Promise<Message>, env?: Environment): Promise<void> {
    const { session } = this;
    this.running = new AbortController();
    try {
      const message = await run(this.running.signal);
      await updateLocation(session);
      if (!session.info.closed) session.delivery.send(message, env);
    } finally {
      this.running = undefined;
      // Whoever opens the journal next deals with what is left. A closed session may have another writer already.
      if (!this.isClosed) this.clear();
    }
  }

  private async start(command: string, env: Environment, stop: AbortSignal): Promise<Message> {
    const { session } = this;
    // The folder that the user saw, whatever waking finds.
    const cwd = shellFolder(session.info);
    // No session wakes in a folder that is not trusted.
    await session.wake(env);
    // An adopted process is awake already, so nothing has compared the caller's environment with the session's.
    const sessionEnv = await session.env.confirm(env, (question, signal) =>
      session.ask(question, signal ? AbortSignal.any([signal, stop]) : stop),
    );
    if (!existsSync(cwd)) {
      setShellFolder(session, null);
      await updateLocation(session);
      throw new Refusal(`${cwd} is gone, so the command was not run. The next runs in ${shellFolder(session.info)}.`);
    }
    const messageId = randomUUID();
    const result = await runCommand({
      ...{ command, cwd, stop },
      env: { ...sessionEnv, PWD: cwd },
      umask: session.info.umask,
      folder: this.folder,
      onSpawned: (leader) => session.commit({ type: 'shell-started', process: { leader, messageId } }),
    });
    return shellMessage(command, result, messageId);
  }

  private clear(at?: number): void {
    this.session.record({ type: 'shell-changed', command: null }, at);
    try {
      rmSync(this.folder, { recursive: true, force: true });
    } catch (error) {
      log.warn(`Can't remove ${this.folder}`, error);
    }
  }
}
