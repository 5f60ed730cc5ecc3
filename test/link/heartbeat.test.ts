import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { startHeartbeat } from '../../src/link/connection.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start(bytesReceived) {
  const calls = { ping: vi.fn(() => new Promise(() => {})), onTimeout: vi.fn() };
  startHeartbeat({ bytesReceived, timeoutSeconds: 5 }, calls);
  return calls;
}

test('a silent channel is pinged once, and is dead when that goes unanswered', () => {
  const { ping, onTimeout } = start(() => 0);
  vi.advanceTimersByTime(5000);
  expect(onTimeout).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  expect([ping.mock.calls.length, onTimeout.mock.calls.length]).toEqual([1, 1]);
});

test('a long transfer is not silence', () => {
  const { onTimeout } = start(() => Date.now());
  vi.advanceTimersByTime(60_000);
  expect(onTimeout).not.toHaveBeenCalled();
});

test('nor is a night of sleep', () => {
  const { onTimeout } = start(() => 0);
  vi.setSystemTime(Date.now() + 8 * 3600_000);
  vi.advanceTimersByTime(1000);
  expect(onTimeout).not.toHaveBeenCalled();
});
