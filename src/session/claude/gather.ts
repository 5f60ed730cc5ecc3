// Waking for each token of each session costs more than all that is done with it. So while a session streams, its
// output is left to gather, and all sessions are read on one beat, which gives clients one frame for all of them.
import type { Readable } from 'node:stream';

/** One stream flows almost as it comes, and many still get nine frames a second. */
const BEAT_MS = { forEachStream: 28, longest: 110 };
/** More than this at one beat is no trickle of tokens, and is read on at once. */
const FLOOD_BYTES = 32 * 1024;

const resting = new Set<Readable>();
let lastCount = 1;

/** Pauses `output` until the next beat whenever what it has given so far ends in the middle of a stream. */
export function gatherTokens(output: Readable, isStreaming: () => boolean): void {
  let bytes = 0;
  const rest = (): void => {
    if (bytes < FLOOD_BYTES && isStreaming()) restUntilBeat(output);
    bytes = 0;
  };
  output.on('data', ({ length }: Buffer) => {
    if (bytes === 0) setImmediate(rest);
    bytes += length;
  });
}

function restUntilBeat(output: Readable): void {
  if (resting.size === 0) setTimeout(wakeAll, Math.min(BEAT_MS.longest, BEAT_MS.forEachStream * lastCount));
  resting.add(output.pause());
}

function wakeAll(): void {
  lastCount = resting.size;
  for (const output of resting) output.resume();
  resting.clear();
}
