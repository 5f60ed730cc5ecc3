// Waking for each token of each session costs more than all that is done with it. So while a session streams, its
// output is left to gather, and all sessions are read on one beat, which gives clients one frame for all of them.
import { type Readable, Transform } from 'node:stream';

/** One stream flows almost as it comes, and many still get nine frames a second. */
const BEAT_MS = { forEachStream: 28, longest: 110 };
/** More than this at one beat is no trickle of tokens, and is read on at once. */
const FLOOD_BYTES = 32 * 1024;

const resting = new Set<Readable>();
let lastCount = 1;

/** Pauses `output` until the next beat whenever what it has given so far ends in the middle of a stream. */
export function batchTokens(output: Readable, isStreaming: () => boolean): void {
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

const NEWLINE = 0x0a;
const OPENING_BRACE = 0x7b;

/** Passes on the lines that may be messages. The SDK skips text, but stops reading at a bare value such as `7`. */
export function objectLines(): Transform {
  let isKept: boolean | undefined;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const kept: Buffer[] = [];
      for (let start = 0; start < chunk.length; ) {
        const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
        isKept ??= chunk[start] === OPENING_BRACE;
        if (isKept) kept.push(chunk.subarray(start, end));
        if (chunk[end - 1] === NEWLINE) isKept = undefined;
        start = end;
      }
      done(null, Buffer.concat(kept));
    },
  });
}
