// The bridge's output, in packets. It shares its stdout with any background job that the host's start-up files left, so
// other text can arrive at any moment. The system never splits a write of up to PIPE_BUF bytes, so that text can only
// fall between two packets, where the client skips it.

const PIPE_BUF = process.platform === 'linux' ? 4096 : 512;
/** In the form of a JSON-RPC header, so that a client from before packets can read the greeting and say what to upgrade. */
const headerFor = (length: number): string => `Mullion-Packet: ${length}\r\n`;
const HEADER = /Mullion-Packet: (\d{1,4})\r\n/;
const HEADER_BYTES = headerFor(9999).length;

/** Ends the stream, which a background job would otherwise hold open. */
export const LAST_PACKET = Buffer.from(headerFor(0));

/** Each packet needs a write of its own. */
export function* toPackets(bytes: Buffer): Generator<Buffer> {
  const maxBodyBytes = PIPE_BUF - HEADER_BYTES;
  for (let start = 0; start < bytes.length; start += maxBodyBytes) {
    const body = bytes.subarray(start, start + maxBodyBytes);
    yield Buffer.concat([Buffer.from(headerFor(body.length)), body]);
  }
}

/** Takes the packets' bodies out of a stream, however it is cut, and skips all else. */
export class PacketReader {
  hasEnded = false;
  private unread = '';

  read(chunk: Buffer): Buffer {
    this.unread += chunk.toString('latin1');
    let bodies = '';
    while (!this.hasEnded) {
      const header = HEADER.exec(this.unread);
      if (!header) {
        this.unread = this.unread.slice(-HEADER_BYTES);
        break;
      }
      const start = header.index + header[0].length;
      const end = start + Number(header[1]);
      if (end > this.unread.length) break;
      bodies += this.unread.slice(start, end);
      this.unread = this.unread.slice(end);
      this.hasEnded = end === start;
    }
    return Buffer.from(bodies, 'latin1');
  }
}
