// Caches for drawing, which keep what a frame shows from being worked out or fetched at every frame.
import type { Feedback, Renderer } from '../ui.ts';

/** Works a value out again only when one of the arguments is another than last time. */
export function memo<Arguments extends readonly unknown[], Value>(
  make: (...values: Arguments) => Value,
): (...values: Arguments) => Value {
  let last: { readonly values: Arguments; readonly value: Value } | undefined;
  return (...values) => {
    if (!last?.values.every((value, index) => value === values[index])) last = { values, value: make(...values) };
    return last.value;
  };
}

/** Something from a server that is fetched after it is first drawn, and again only if it is drawn at a new version. */
export class Fetched<Value> {
  value: Value | undefined;
  private version: string | number | undefined;
  private isFetching = false;

  constructor(
    private readonly ui: Pick<Renderer, 'afterFrame'> & Pick<Feedback, 'attempt'>,
    private readonly fetch: (last: Value | undefined) => Promise<Value>,
  ) {}

  at(version: string | number): Value | undefined {
    if (version !== this.version && !this.isFetching) {
      this.version = version;
      this.isFetching = true;
      this.ui.afterFrame(() => this.ui.attempt(this.refresh()));
    }
    return this.value;
  }

  private async refresh(): Promise<void> {
    try {
      this.value = await this.fetch(this.value);
    } finally {
      this.isFetching = false;
    }
  }
}
