import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startHeartbeat } from '../../src/link/heartbeat.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start(bytesHeard) {
  const calls = { ping: vi.fn(() => new Promise(() => {})), onDead: vi.fn() };
  startHeartbeat({ bytesHeard, patienceSeconds: 5 }, calls);
  return calls;
}

test('a silent channel is pinged once, and is dead when that goes unanswered', () => {
  const { ping, onDead } = start(() => 0);
  vi.advanceTimersByTime(5000);
  expect(onDead).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect([ping.mock.calls.length, onDead.mock.calls.length]).toEqual([1, 1]);
});

test('a long transfer is not silence', () => {
  const { onDead } = start(() => Date.now());
  vi.advanceTimersByTime(60_000);
  expect(onDead).not.toHaveBeenCalled();
});

test('nor is a night of sleep', () => {
  const { onDead } = start(() => 0);
  vi.setSystemTime(Date.now() + 8 * 3600_000);
  vi.advanceTimersByTime(1000);
  expect(onDead).not.toHaveBeenCalled();
});
