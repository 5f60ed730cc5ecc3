/** A point in a script where the model waits, so that a test can look at a moment instead of racing it. */
export class Hold {
  #arrive = (): void => {};

  /** Lets the model go on, now and whenever it comes here again. */
  release = (): void => {};

  /** Resolves when the model first gets here. */
  readonly reached = new Promise<void>((resolve) => {
    this.#arrive = resolve;
  });

  readonly #released = new Promise<void>((resolve) => {
    this.release = resolve;
  });

  pass(): Promise<void> {
    this.#arrive();
    return this.#released;
  }
}
