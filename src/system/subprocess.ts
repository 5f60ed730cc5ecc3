// Helpers for child processes: reading the last of their output, and setting their umask.

import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { logFailure } from './log.ts';

const DRAIN_TIMEOUT_MS = 500;

/**
 * Resolves once what an ended child wrote has been read, since its exit can be reported first. A process that it left
 * behind may hold the pipe open, so the end is not waited for long.
 */
export async function drainOutput(output: Readable): Promise<void> {
  // After a stall the timer comes before the read that is due.
  const timeout = sleep(DRAIN_TIMEOUT_MS, undefined, { ref: false }).then(() => setImmediate());
  await Promise.race([
    finished(output, { writable: false }).catch(logFailure('debug', 'A child’s output ended early')),
    timeout,
  ]);
}

/** Calls `spawn` under another umask. A child inherits the umask, and Node has no option that sets it. */
export function withUmask<Result>(umask: number | undefined, spawn: () => Result): Result {
  if (umask === undefined) return spawn();
  const own = process.umask(umask);
  try {
    return spawn();
  } finally {
    process.umask(own);
  }
}
