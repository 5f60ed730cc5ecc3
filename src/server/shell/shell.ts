// A session's `!` commands, of which one runs at a time.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { shellMessage } from '../../session/message.ts';
import { shellFolder } from '../../session/state.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { setShellFolder, updateLocation } from '../sessions/location.ts';
import { runCommand } from './run.ts';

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
    const { session } = this;
    if (this.running) throw new Refusal('A shell command is still running. Esc stops it.');
    if (command.includes('\0') || Buffer.byteLength(command) > COMMAND_BYTES)
      throw new Refusal('A shell command may be up to 100 kB, with no NUL in it.');
    this.running = new AbortController();
    session.record({ type: 'shell-changed', command });
    try {
      await runAndReport(session, command, env, this.running.signal);
    } finally {
      this.running = undefined;
      // A closed session may have been reopened, and its journal then has another writer.
      if (!session.info.closed) session.record({ type: 'shell-changed', command: null });
    }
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
}

async function runAndReport(
  session: HostedSession,
  command: string,
  env: Environment,
  stop: AbortSignal,
): Promise<void> {
  // The folder that the user saw, whatever waking finds.
  const folder = shellFolder(session.info);
  // No session wakes in a folder that is not trusted.
  await session.wake(env);
  if (stop.aborted) throw new Refusal('The command was stopped before it started.');
  if (!existsSync(folder)) {
    setShellFolder(session, null);
    await updateLocation(session);
    throw new Refusal(`${folder} is gone, so the command was not run. The next runs in ${shellFolder(session.info)}.`);
  }
  const result = await runCommand(
    command,
    folder,
    { ...session.environment(env), PWD: folder },
    stop,
    session.info.umask,
  );
  await updateLocation(session);
  if (!session.info.closed) session.delivery.send(shellMessage(command, result), env);
}
