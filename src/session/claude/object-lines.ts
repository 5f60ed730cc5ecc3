import { Transform } from 'node:stream';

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
