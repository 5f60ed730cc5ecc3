import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setImmediate as afterReading, setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 500;

/**
 * Settles once what an ended child wrote has been read, since its exit can be reported first. A process that it left
 * behind may hold the pipe open, so the end is not waited for long.
 */
export async function lastWords(output: Readable): Promise<void> {
  // After a stall the timer comes before the read that is due.
  const patience = sleep(PATIENCE_MS, undefined, { ref: false }).then(() => afterReading());
  await Promise.race([finished(output, { writable: false }).catch(() => {}), patience]);
}
