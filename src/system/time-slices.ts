// Time slicing: a long loop that yields to the event loop.
import { setImmediate } from 'node:timers/promises';

/** The longest that work on a conversation keeps the server's other sessions waiting. */
const SLICE_MS = 4;

/** Calls `action` for each item in turn, and waits for it if it returns a promise. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  action: (item: Item, index: number) => unknown,
): Promise<void> {
  let [index, sliceStart] = [0, performance.now()];
  for (const item of items) {
    const result = action(item, index++);
    if (result instanceof Promise) await result;
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await setImmediate();
    sliceStart = performance.now();
  }
}
