// Runs one shell command so that it can outlive the server: its output and its exit code go to files in a folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stripVTControlCharacters } from 'node:util';
import type { ShellResult } from '../../session/message.ts';
import { makeFolder, readText, writing } from '../../store/files.ts';
import { hasReader } from '../../system/fifo.ts';
import { log } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { identify, isAlive, type ProcessId } from '../../system/processes.ts';
import { Refusal } from '../../system/refusal.ts';
import { withUmask } from '../../system/subprocess.ts';
import { MARK_SHELL } from '../sessions/process-cleanup.ts';

export interface Command {
  readonly command: string;
  readonly cwd: string;
  readonly env: Environment;
  readonly umask?: number;
  /** For its files. Whatever is there is replaced. */
  readonly folder: string;
  readonly stop: AbortSignal;
  /** Called before the command starts, so that none runs that the next server could not find. */
  onSpawned(process: ProcessId): void;
}

/** A command that writes this much is running away. */
const RUNAWAY_BYTES = 50_000_000;
const ULIMIT_BLOCK_BYTES = 512;
const KILL_AFTER_MS = 1500;
/** How long the last of the output is waited for, since a job left in the background may hold the pipe open. */
const DRAIN_TIMEOUT_MS = 1000;
const DRAIN_POLL_MS = 5;
/** Only a parent is told of an exit, so an adopted command is polled. */
const EXIT_POLL_MS = 100;

/**
 * Supervises the command `$1` in the shell `$0`, with the folder `$2`, once a line on its input says to start.
 * Both streams share one pipe, which keeps their order. `cat` copies it to a file under a limit on that file's size, so
 * a runaway is stopped with no server too. A command that a stop has killed leaves no exit code.
 */
const SUPERVISOR = `
read -r mullion_start && command -p mkfifo -m 600 "$2/pipe" || exit 126
exec </dev/null
(
  trap '' TERM XFSZ
  (ulimit -f ${Math.ceil(RUNAWAY_BYTES / ULIMIT_BLOCK_BYTES)}; command -p cat -u >>"$2/output") && exit
  [ $(command -p wc -c <"$2/output") -ge ${RUNAWAY_BYTES} ] || { command -p cat >/dev/null; exit; }
  kill -TERM 0; exec <&-; command -p sleep 2; kill -KILL 0
) <"$2/pipe" &
trap 'mullion_stopped=1' TERM
("$0" -c "$1" >"$2/pipe" 2>&1)
mullion_code=$?
[ -n "\${mullion_stopped-}" ] && [ $mullion_code -gt 128 ] && kill -KILL $$
echo $mullion_code >"$2/exit"
exit $mullion_code`;

// Only after an `exec` does the process table show the mark, without which an adopted command would pass for a daemon.
const LAUNCHER = `${MARK_SHELL}exec /bin/sh -c "$0" "$@"`;

/** Runs a command in the user's shell, with no input, in a process group of its own that `stop` ends. */
export async function runCommand({ command, cwd, env, umask, folder, stop, onSpawned }: Command): Promise<ShellResult> {
  writing(() => {
    rmSync(folder, { recursive: true, force: true });
    makeFolder(folder);
    for (const name of ['output', 'exit']) writeFileSync(join(folder, name), '', { mode: 0o600 });
  });
  const args = ['-c', LAUNCHER, SUPERVISOR, env.SHELL || '/bin/sh', command, folder];
  const child = withUmask(umask, () =>
    spawn('/bin/sh', args, { cwd, env, detached: true, stdio: ['pipe', 'ignore', 'ignore'] }),
  );
  await once(child, 'spawn');
  const exited = once(child, 'exit');
  child.stdin.on('error', (error) => log.debug('A command ended before it was told to start', error));
  try {
    const leader = identify(child.pid ?? 0);
    if (!leader || stop.aborted) throw new Refusal('The command was stopped before it started.');
    onSpawned(leader);
    child.stdin.write('\n');
    await waitForEnd(leader, exited, folder, stop);
  } finally {
    child.stdin.end();
  }
  // A full disk may have had no room for the exit code.
  return { ...readResult(folder), exitCode: child.exitCode };
}

/** Takes over a command that an earlier server started. It may have ended since. */
export async function adoptCommand(leader: ProcessId, folder: string, stop: AbortSignal): Promise<ShellResult> {
  const exited = async (): Promise<void> => {
    while (isAlive(leader)) await sleep(EXIT_POLL_MS);
  };
  await waitForEnd(leader, exited(), folder, stop);
  return readResult(folder);
}

async function waitForEnd(leader: ProcessId, exit: Promise<unknown>, folder: string, stop: AbortSignal): Promise<void> {
  const end = (): void => endGroup(leader);
  stop.addEventListener('abort', end);
  await exit.finally(() => stop.removeEventListener('abort', end));
  // Counted in polls, so that a stall of the machine does not use the time up.
  for (let waited = 0; waited < DRAIN_TIMEOUT_MS && hasReader(join(folder, 'pipe')); waited += DRAIN_POLL_MS)
    await sleep(DRAIN_POLL_MS);
}

function endGroup(leader: ProcessId): void {
  if (!isAlive(leader)) return;
  const signal = (name: NodeJS.Signals): void => {
    try {
      process.kill(-leader.pid, name);
    } catch (error) {
      log.debug('A command’s group has gone already', error);
    }
  };
  signal('SIGTERM');
  setTimeout(signal, KILL_AFTER_MS, 'SIGKILL').unref();
}

/** What a command that has ended left in its folder. */
export function readResult(folder: string): ShellResult {
  const [output, code] = [readText(join(folder, 'output')) ?? '', readText(join(folder, 'exit'))];
  const note = Buffer.byteLength(output) >= RUNAWAY_BYTES ? '\n[Stopped after 50 MB of output]' : '';
  return { output: stripVTControlCharacters(shorten(output)) + note, exitCode: code ? Number(code) : null };
}

const HEAD_CHARACTERS = 10_000;
const TAIL_CHARACTERS = 20_000;

/** The start and the end of what a command wrote, where the cause and the verdict usually are. */
function shorten(output: string): string {
  const missing = output.length - HEAD_CHARACTERS - TAIL_CHARACTERS;
  if (missing <= 0) return output;
  const [head, tail] = [output.slice(0, HEAD_CHARACTERS), output.slice(-TAIL_CHARACTERS)];
  // A cut can fall inside a surrogate pair, which the API would refuse.
  return `${head}\n[${missing} characters left out]\n${tail}`.toWellFormed();
}
