// The ways in which a link can fail.
import { Refusal } from '../system/refusal.ts';

/** A failure to link that trying again will not cure. */
export class NeedsUser extends Refusal {}

/** No server runs, and none was to be started. */
export class NoServer extends NeedsUser {
  constructor() {
    super('No server is running.');
  }
}

/** No server runs on a host, but its sessions have processes. */
export class ServerCrashed extends NoServer {}

/** The server speaks a later protocol than this program. */
export class TooOld extends NeedsUser {}

/** The connection broke. Whether the server ran the requests that it had not answered is unknown. */
export class ConnectionLost extends Refusal {}

/** A call was given up because its link was down, or broke before the answer came. It is not sent again. */
export class Offline extends Refusal {}

/** The far end did not hang up, but gave no sign of life for too long. */
export class ConnectionTimedOut extends ConnectionLost {}
