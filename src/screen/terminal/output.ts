// The terminal's output: non-blocking writes, with backpressure.
import { constants, openSync, writeSync } from 'node:fs';
import { log } from '../../system/log.ts';

const [FIRST_RETRY_MS, MAX_RETRY_MS] = [1, 50];
/** How long leaving waits for a terminal that takes nothing. */
const FLUSH_TIMEOUT_MS = 2000;

/** Writes to the terminal without ever waiting for it, as `process.stdout` would. */
export class Output {
  readonly #descriptor = openTerminal();
  readonly #onDrain: () => void;
  #unsent: Buffer = Buffer.alloc(0);
  #retry: NodeJS.Timeout | undefined;

  constructor(onDrain: () => void) {
    this.#onDrain = onDrain;
  }

  get isBackedUp(): boolean {
    return this.#unsent.length > 0;
  }

  write(text: string): void {
    if (text === '') return;
    this.#unsent = this.isBackedUp ? Buffer.concat([this.#unsent, Buffer.from(text)]) : Buffer.from(text);
    this.#send();
    if (this.isBackedUp && !this.#retry) this.#retryAfter(FIRST_RETRY_MS);
  }

  /** Blocks until all is written, for the moments when no later turn of the event loop will come. */
  flush(): void {
    clearTimeout(this.#retry);
    this.#retry = undefined;
    const sleeper = new Int32Array(new SharedArrayBuffer(4));
    for (let waited = 0; this.isBackedUp && waited < FLUSH_TIMEOUT_MS; ) {
      Atomics.wait(sleeper, 0, 0, FIRST_RETRY_MS);
      waited = this.#send() ? 0 : waited + FIRST_RETRY_MS;
    }
  }

  #retryAfter(delay: number): void {
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      const hasMoved = this.#send();
      if (this.isBackedUp) this.#retryAfter(hasMoved ? FIRST_RETRY_MS : Math.min(2 * delay, MAX_RETRY_MS));
      else this.#onDrain();
    }, delay).unref();
  }

  /** Returns whether the terminal took anything. */
  #send(): boolean {
    try {
      this.#unsent = this.#unsent.subarray(writeSync(this.#descriptor, this.#unsent));
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return false;
      log.debug('Dropped output for a terminal that has gone', error);
      this.#unsent = Buffer.alloc(0);
      return false;
    }
  }
}

/** Opens a descriptor of our own, so that the shell's and the children's stay blocking. */
function openTerminal(): number {
  try {
    return openSync('/dev/tty', constants.O_WRONLY | constants.O_NONBLOCK);
  } catch (error) {
    // As under `setsid` or `su -c`.
    log.debug('There is no controlling terminal, so output goes to stdout', error);
    return process.stdout.fd;
  }
}
