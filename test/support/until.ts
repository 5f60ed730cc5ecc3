import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = Number(process.env.MULLION_TEST_PATIENCE ?? 45_000);

/** Resolves to the first truthy result of `check`. `complain` words the failure, from the state at that time. */
export async function until(
  check,
  complain = () => `Still false: ${check}`,
  { timeout = PATIENCE_MS, every = 20 } = {},
) {
  // Made before the first await, so that its stack leads to the test's own line.
  const failure = new Error();
  const deadline = Date.now() + timeout;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw Object.assign(failure, { message: await complain() });
    await sleep(every);
  }
}
