// Named pipes (FIFOs). Unlike a child's own pipes, they can be opened again by a process that is not its parent.
import { execFile } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { promisify } from 'node:util';
import { IS_MAC } from './processes.ts';

/** `PIPE_BUF`: a write of at most this many bytes happens whole or not at all. */
export const ATOMIC_WRITE_BYTES = IS_MAC ? 512 : 4096;

/** Node has no call for it. `command -p` finds the program whatever `PATH` is. */
export async function makeFifos(paths: readonly string[]): Promise<void> {
  await promisify(execFile)('/bin/sh', ['-c', 'command -p mkfifo -m 600 "$@"', 'sh', ...paths], { env: {} });
}

/** Never waits for the other end. Opening for `write` fails if nobody reads, and `both` keeps the pipe alive by itself. */
export function openFifo(path: string, mode: 'read' | 'write' | 'both'): number {
  const { O_RDONLY, O_WRONLY, O_RDWR, O_NONBLOCK } = constants;
  return openSync(path, { read: O_RDONLY | O_NONBLOCK, write: O_WRONLY | O_NONBLOCK, both: O_RDWR }[mode]);
}

/** Whether any process has it open for reading. */
export function hasReader(path: string): boolean {
  try {
    closeSync(openFifo(path, 'write'));
    return true;
  } catch (error) {
    if (['ENXIO', 'ENOENT'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
