import { LINGER_MINUTES } from './place.ts';

const MINUTE_MS = 60_000;
/** A demo that nobody comes to was given up as it started, and nobody has been told how to end it. */
const FIRST_VISIT_MINUTES = 1;

/** Calls `expire` once the demo has gone unvisited for too long. */
export class Lifetime {
  readonly #expire: () => void;
  #timer: NodeJS.Timeout;
  #visitors = 0;

  constructor(expire: () => void) {
    this.#expire = expire;
    this.#timer = setTimeout(expire, FIRST_VISIT_MINUTES * MINUTE_MS);
  }

  /** Returns the function to call when this visitor leaves. */
  visit(): () => void {
    this.#visitors++;
    clearTimeout(this.#timer);
    return () => {
      this.#visitors--;
      if (this.#visitors === 0) this.#timer = setTimeout(this.#expire, LINGER_MINUTES * MINUTE_MS);
    };
  }
}
