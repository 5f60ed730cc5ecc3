// Reading Claude Code's stdout: batching tokens, and dropping lines that are not messages. Waking for each token of
// each session costs more than all that is done with it. So while a session streams, its output is left to gather, and
// all sessions are read on one tick, which gives clients one frame for all of them.
import { type Readable, Transform } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';

/** The time between reads. One stream flows almost as it comes, and many still get nine frames a second. */
const TICK_MS = { forEachStream: 28, longest: 110 };
/** More than this at one tick is no trickle of tokens, and is read on at once. */
const FLOOD_BYTES = 32 * 1024;

const paused = new Set<Readable>();
let lastCount = 1;

/** Pauses `output` until the next tick whenever what it has given so far ends in the middle of a stream. */
export function batchTokens(output: Readable, isStreaming: () => boolean): void {
  let bytes = 0;
  const pauseIfStreaming = (): void => {
    if (bytes < FLOOD_BYTES && isStreaming()) pauseUntilTick(output);
    bytes = 0;
  };
  output.on('data', ({ length }: Buffer) => {
    if (bytes === 0) setImmediate(pauseIfStreaming);
    bytes += length;
  });
}

function pauseUntilTick(output: Readable): void {
  if (paused.size === 0) setTimeout(resumeAll, Math.min(TICK_MS.longest, TICK_MS.forEachStream * lastCount));
  paused.add(output.pause());
}

function resumeAll(): void {
  lastCount = paused.size;
  for (const output of paused) output.resume();
  paused.clear();
}

/**
 * Passes on the lines that may be messages, in a form that the SDK can read. It skips text, but stops at a bare value
 * such as `7`, and its `readline` would split a line at U+2028, which JSON may leave unescaped.
 */
export function objectLines(): Transform {
  const decoder = new StringDecoder();
  let isKept: boolean | undefined;
  return new Transform({
    transform(chunk: Buffer, _encoding, done) {
      const text = decoder.write(chunk);
      let kept = '';
      for (let start = 0; start < text.length; ) {
        const end = text.indexOf('\n', start) + 1 || text.length;
        isKept ??= text[start] === '{';
        if (isKept) kept += text.slice(start, end);
        if (text[end - 1] === '\n') isKept = undefined;
        start = end;
      }
      done(null, kept.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'));
    },
  });
}
