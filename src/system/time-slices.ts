import { setImmediate as letOthersRun } from 'node:timers/promises';

/** The longest that work on a conversation keeps the server's other sessions waiting. */
const SLICE_MS = 4;

/** Visits each item in turn, and waits for a visit that returns a promise. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  visit: (item: Item, index: number) => unknown,
): Promise<void> {
  let [index, sliceStart] = [0, performance.now()];
  for (const item of items) {
    const visiting = visit(item, index++);
    if (visiting instanceof Promise) await visiting;
    if (performance.now() - sliceStart < SLICE_MS) continue;
    await letOthersRun();
    sliceStart = performance.now();
  }
}
