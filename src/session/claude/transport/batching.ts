// Batching tokens. Waking for each token of each session costs more than all that is done with it. So while a session
// streams, its output is left to gather, and all sessions are read on one tick, which gives clients one frame for all.
import type { Readable } from 'node:stream';

/** The time between reads. One stream flows almost as it comes, and many still get nine frames a second. */
const TICK_MS = { forEachStream: 28, longest: 110 };
/** More than this at one tick is no trickle of tokens, and would soon fill a Mac's pipe. */
const FLOOD_BYTES = 8 * 1024;

const paused = new Set<Readable>();
let lastCount = 1;

/** Call after a read of so many bytes that ended in the middle of a stream. */
export function pauseUntilTick(output: Readable, bytes: number): void {
  if (bytes >= FLOOD_BYTES) return;
  if (paused.size === 0) setTimeout(resumeAll, Math.min(TICK_MS.longest, TICK_MS.forEachStream * lastCount));
  paused.add(output.pause());
}

function resumeAll(): void {
  lastCount = paused.size;
  for (const output of paused) output.resume();
  paused.clear();
}
