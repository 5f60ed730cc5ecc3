import { expect, onTestFinished, test, vi } from 'vitest';
import { ServerClock } from '../../src/link/server-link.ts';

test("it follows the server's time, is not set back by a slow answer, and never runs backwards", () => {
  vi.useFakeTimers({ now: 100_000 });
  onTestFinished(() => vi.useRealTimers());
  const clock = new ServerClock();
  clock.set(40_000);
  expect(clock.now()).toBe(40_000);

  vi.advanceTimersByTime(2000);
  clock.set(41_700);
  expect(clock.now()).toBe(42_000);

  clock.set(30_000);
  expect(clock.now()).toBe(42_000);
  vi.advanceTimersByTime(13_000);
  expect(clock.now()).toBe(43_000);
});
