import type { Readable, Writable } from 'node:stream';
import { Refusal } from '../system/refusal.ts';

/** Bytes to and from a server: its socket, or the pipes of an ssh process. */
export interface Channel {
  readonly input: Readable;
  readonly output: Writable;
  /** Grows with every sign of life from the far end. */
  bytesHeard(): number;
  /** How long the far end may give no sign of life before it counts as gone. */
  readonly patienceSeconds: number;
  /** Hangs up on a far end that is listening. */
  end(): void;
  /** Gives up on one that may not be. */
  destroy(): void;
}

/** A failure to link that trying again will not cure. */
export class NeedsUser extends Refusal {}

/** No server runs, and none was to be started. */
export class NoServer extends NeedsUser {
  constructor() {
    super('No server is running.');
  }
}

/** The connection broke. Whether the server ran the requests that it had not answered is unknown. */
export class ConnectionLost extends Refusal {}

/** A call was given up because its link was down, or broke before the answer came. It is not sent again. */
export class Offline extends Refusal {}

/** The far end did not hang up, but gave no sign of life for too long. */
export class ConnectionTimedOut extends ConnectionLost {}
