/** A server's time, as seen from a machine whose own clock may differ. */
export class ServerClock {
  private offset = 0;
  private latest = 0;

  /** Takes in a reading that has just arrived. */
  set(serverNow: number): void {
    // A reading is old by the time it spent on the way, so the one that is furthest ahead is the truest.
    const offset = serverNow - Date.now();
    if (offset > this.offset || this.offset - offset > MAX_DELAY_MS) this.offset = offset;
  }

  now(): number {
    this.latest = Math.max(this.latest, Date.now() + this.offset);
    return this.latest;
  }
}

/** A reading further behind than this comes from a clock that differs, not from a slow link. */
const MAX_DELAY_MS = 1000;
