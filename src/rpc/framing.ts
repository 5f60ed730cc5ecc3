// JSON-RPC framing for both ends of a connection: a Content-Length header, an empty line, and that many bytes of JSON.
// Every release must be able to greet every other, so this format never changes.
import { setImmediate } from 'node:timers/promises';
import type { RpcMessage } from './messages.ts';

const MAX_HEADER_BYTES = 1024;
const HEADER_END = '\r\n\r\n';
/** How much of an oversized body is read: enough to hold its id, so that it can be refused. */
const PREFIX_BYTES = 256;

export interface RpcFrame {
  /** Only a prefix, if the frame is too large. */
  readonly body: Buffer;
  readonly isTooLarge: boolean;
}

export function encodeFrame(message: RpcMessage): Buffer {
  const json = JSON.stringify({ jsonrpc: '2.0', ...message });
  return Buffer.from(`Content-Length: ${Buffer.byteLength(json)}${HEADER_END}${json}`);
}

/**
 * Splits a stream into frames, and throws if it holds anything else. It reads only as fast as its frames are handled,
 * and skips the rest of a body that is over `maxBytes`.
 *
 * It yields one frame in each turn of the event loop. So a flood from one peer holds up no other, and the code that
 * awaits a response runs before the next message is handled.
 */
export async function* readFrames(stream: AsyncIterable<Buffer>, maxBytes = Infinity): AsyncGenerator<RpcFrame> {
  let header = Buffer.alloc(0);
  let body: BodyReader | undefined;
  for await (let chunk of stream) {
    while (chunk.length > 0) {
      if (!body) {
        const seen = Buffer.concat([header, chunk.subarray(0, MAX_HEADER_BYTES)]);
        const end = seen.indexOf(HEADER_END);
        if (end === -1) {
          if (seen.length >= MAX_HEADER_BYTES) throw new Error('Expected a header.');
          header = seen;
          break;
        }
        chunk = chunk.subarray(end + HEADER_END.length - header.length);
        header = Buffer.alloc(0);
        body = new BodyReader(parseContentLength(seen.toString('latin1', 0, end)), maxBytes);
      }
      const wasReady = body.isReady;
      chunk = body.consume(chunk);
      if (body.isReady && !wasReady) {
        yield body.frame;
        await setImmediate();
      }
      if (body.isDone) body = undefined;
    }
  }
}

function parseContentLength(header: string): number {
  const length = Number(/^content-length: *(\d+)\r?$/im.exec(header)?.[1]);
  if (!(length > 0)) throw new Error('Expected a Content-Length.');
  return length;
}

/** Collects one frame's body. An oversized frame is ready long before it is done. */
class BodyReader {
  readonly frame: RpcFrame;
  private consumed = 0;

  constructor(
    private readonly length: number,
    maxBytes: number,
  ) {
    const isTooLarge = length > maxBytes;
    this.frame = { isTooLarge, body: Buffer.allocUnsafe(isTooLarge ? Math.min(PREFIX_BYTES, length) : length) };
  }

  get isReady(): boolean {
    return this.consumed >= this.frame.body.length;
  }

  get isDone(): boolean {
    return this.consumed === this.length;
  }

  /** Returns what comes after the body. */
  consume(chunk: Buffer): Buffer {
    const part = chunk.subarray(0, this.length - this.consumed);
    if (!this.isReady) part.copy(this.frame.body, this.consumed);
    this.consumed += part.length;
    return chunk.subarray(part.length);
  }
}
