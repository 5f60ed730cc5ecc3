// Runs one shell command, and keeps the start and the end of its output.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { log } from '../../system/log.ts';
import type { Environment } from '../../system/paths.ts';
import { drainOutput, withUmask } from '../../system/subprocess.ts';
import { MARK_SHELL } from '../sessions/process-cleanup.ts';

export interface ShellResult {
  readonly output: string;
  /** Null when a signal ended it. */
  readonly exitCode: number | null;
}

/** A command that writes this much is running away, and reading it costs every other session. */
const RUNAWAY_CHARACTERS = 50_000_000;
const KILL_AFTER_MS = 1500;
// One pipe for both streams keeps their order.
const MERGING_OUTPUT = 'exec "$0" -c "$1" 2>&1';

/** Runs a command in the user's shell, with no input, in a process group of its own that `stop` ends. */
export async function runCommand(
  command: string,
  cwd: string,
  env: Environment,
  stop: AbortSignal,
  umask?: number,
): Promise<ShellResult> {
  const args = ['-c', MARK_SHELL + MERGING_OUTPUT, env.SHELL || '/bin/sh', command];
  const child = withUmask(umask, () =>
    spawn('/bin/sh', args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] }),
  );
  const runaway = new AbortController();
  const ending = AbortSignal.any([stop, runaway.signal]);
  let output = NO_OUTPUT;
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    output = addOutput(output, text);
    if (output.length > RUNAWAY_CHARACTERS) runaway.abort();
  });
  const end = (): void => endGroup(child.pid);
  ending.addEventListener('abort', end);
  const [exitCode] = await once(child, 'exit').finally(() => ending.removeEventListener('abort', end));
  await drainOutput(child.stdout);
  const note = runaway.signal.aborted ? '\n[Stopped after 50 million characters of output]' : '';
  return { output: stripVTControlCharacters(outputText(output)) + note, exitCode };
}

function endGroup(leader: number | undefined): void {
  const signal = (name: NodeJS.Signals): void => {
    try {
      if (leader) process.kill(-leader, name);
    } catch (error) {
      log.debug('A command’s group has gone already', error);
    }
  };
  signal('SIGTERM');
  setTimeout(signal, KILL_AFTER_MS, 'SIGKILL').unref();
}

/** The start and the end of what a command wrote, where the cause and the verdict usually are. */
export interface Output {
  readonly head: string;
  readonly tail: string;
  /** Of all that it wrote. */
  readonly length: number;
}

const HEAD_CHARACTERS = 10_000;
const TAIL_CHARACTERS = 20_000;

export const NO_OUTPUT: Output = { head: '', tail: '', length: 0 };

function addOutput({ head, tail, length }: Output, text: string): Output {
  const room = HEAD_CHARACTERS - head.length;
  return {
    head: head + text.slice(0, room),
    tail: (tail + text.slice(room)).slice(-TAIL_CHARACTERS),
    length: length + text.length,
  };
}

function outputText({ head, tail, length }: Output): string {
  const missing = length - head.length - tail.length;
  // A cut can fall inside a surrogate pair, which the API would refuse.
  return missing === 0 ? head + tail : `${head}\n[${missing} characters left out]\n${tail}`.toWellFormed();
}
