/** Above the largest message with its images. */
export const REQUEST_MEGABYTES = 80;

const REQUEST_BYTES = REQUEST_MEGABYTES * 1024 * 1024;
const HEADER_BYTES = 1024;
const HEADER_END = '\r\n\r\n';
/** Enough of a refused request to hold its id. */
const START_BYTES = 256;

export interface Frame {
  /** Only its start, if it is too large. */
  readonly body: Buffer;
  readonly isTooLarge: boolean;
}

export function frameOf(message: object): Buffer {
  const json = JSON.stringify(message);
  return Buffer.from(`Content-Length: ${Buffer.byteLength(json)}${HEADER_END}${json}`);
}

/**
 * Cuts a stream into JSON-RPC frames, and throws if it is anything else. The library's reader takes in all that it is
 * sent. This one reads only as fast as its frames are handled, and lets the body of an oversized frame go by.
 */
export async function* readFrames(stream: AsyncIterable<Buffer>): AsyncGenerator<Frame> {
  let header = Buffer.alloc(0);
  let body: Body | undefined;
  for await (let chunk of stream) {
    while (chunk.length > 0) {
      if (!body) {
        const seen = Buffer.concat([header, chunk.subarray(0, HEADER_BYTES)]);
        const end = seen.indexOf(HEADER_END);
        if (end === -1 && seen.length >= HEADER_BYTES) throw new Error('Expected a header.');
        chunk = chunk.subarray(end === -1 ? chunk.length : end + HEADER_END.length - header.length);
        header = end === -1 ? seen : Buffer.alloc(0);
        if (end === -1) break;
        body = new Body(lengthIn(seen.toString('latin1', 0, end)));
      }
      const wasFilled = body.isFilled;
      chunk = body.take(chunk);
      if (body.isFilled && !wasFilled) yield body.frame;
      if (body.isOver) body = undefined;
    }
  }
}

function lengthIn(header: string): number {
  const length = Number(/^content-length: *(\d+)\r?$/im.exec(header)?.[1]);
  if (!(length > 0)) throw new Error('Expected a Content-Length.');
  return length;
}

class Body {
  readonly frame: Frame;
  private seen = 0;

  constructor(private readonly length: number) {
    const isTooLarge = length > REQUEST_BYTES;
    this.frame = { isTooLarge, body: Buffer.allocUnsafe(isTooLarge ? START_BYTES : length) };
  }

  get isFilled(): boolean {
    return this.seen >= this.frame.body.length;
  }

  get isOver(): boolean {
    return this.seen === this.length;
  }

  /** Returns what comes after the body. */
  take(chunk: Buffer): Buffer {
    const own = chunk.subarray(0, this.length - this.seen);
    if (!this.isFilled) own.copy(this.frame.body, this.seen);
    this.seen += own.length;
    return chunk.subarray(own.length);
  }
}
