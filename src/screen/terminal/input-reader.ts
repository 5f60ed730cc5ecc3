// The terminal's input: raw stdin, and the timers that the decoder asks for.
import { Decoder } from '../input/decode.ts';
import type { TerminalEvent } from '../input/tokens.ts';

/** Reads stdin in raw mode, between `open` and `close`. */
export class InputReader {
  readonly #decoder = new Decoder();
  readonly #onEvents: (events: readonly TerminalEvent[]) => void;
  #timer: NodeJS.Timeout | undefined;

  constructor(onEvents: (events: readonly TerminalEvent[]) => void) {
    this.#onEvents = onEvents;
  }

  open(): void {
    process.stdin.setRawMode(true).on('data', this.#read).resume();
  }

  close(): void {
    this.#cancelWait();
    process.stdin.off('data', this.#read).pause().setRawMode(false);
  }

  readonly #read = (bytes: Buffer): void => this.#deliver(this.#decoder.feed(bytes));

  #deliver(events: readonly TerminalEvent[]): void {
    this.#cancelWait();
    const { wait } = this.#decoder;
    if (wait !== undefined) this.#expireAfter(wait);
    this.#onEvents(events);
  }

  #expireAfter(wait: number): void {
    // After a busy moment, timers run before waiting input is read. The immediate lets that input go first.
    const timer = setTimeout(() => {
      setImmediate(() => this.#timer === timer && this.#deliver(this.#decoder.expire()));
    }, wait);
    this.#timer = timer;
  }

  #cancelWait(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
