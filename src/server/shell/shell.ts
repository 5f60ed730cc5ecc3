import { existsSync } from 'node:fs';
import { setShellFolder, updateLocation } from '../../session/claude/location.ts';
import { shellFolder } from '../../session/location.ts';
import { shellMessage } from '../../session/shell-message.ts';
import type { Environment } from '../../system/paths.ts';
import { Refusal } from '../../system/refusal.ts';
import type { HostedSession } from '../sessions/hosted-session.ts';
import { runCommand } from './run.ts';

interface Running {
  readonly stop: AbortController;
}

/** Under what Linux lets one argument hold. */
const COMMAND_BYTES = 100_000;

const running = new WeakMap<HostedSession, Running>();

export const shellOf = (session: HostedSession): Running | undefined => running.get(session);

/** Runs a `!` command and gives Claude its output. Its environment marks it as the session's, so it ends with that. */
export async function runShell(session: HostedSession, command: string, env: Environment): Promise<void> {
  if (running.has(session)) throw new Refusal('A shell command is still running. Esc stops it.');
  if (command.includes('\0') || Buffer.byteLength(command) > COMMAND_BYTES)
    throw new Refusal('A shell command may be up to 100 kB, with no NUL in it.');
  const stop = new AbortController();
  running.set(session, { stop });
  session.record({ type: 'shell-changed', command });
  try {
    await runAndReport(session, command, env, stop.signal);
  } finally {
    running.delete(session);
    // A closed session may have been reopened, and its journal then has another writer.
    if (!session.info.closed) session.record({ type: 'shell-changed', command: null });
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
  if (!session.info.closed) session.send(shellMessage(command, result), env);
}
