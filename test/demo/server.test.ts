import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { IdleTimer } from '../../src/demo/server.ts';

const passMinutes = (minutes) => vi.advanceTimersByTime(minutes * 60_000);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a demo that nobody comes to expires in a minute', () => {
  const expire = vi.fn();
  new IdleTimer(expire);
  passMinutes(1);
  expect(expire).toHaveBeenCalledOnce();
});

test('a demo expires 15 minutes after its last client leaves', () => {
  const expire = vi.fn();
  const timer = new IdleTimer(expire);
  const [first, second] = [timer.addClient(), timer.addClient()];
  first();
  passMinutes(60);
  second();
  passMinutes(14);
  timer.addClient()();
  passMinutes(14);
  expect(expire).not.toHaveBeenCalled();
  passMinutes(1);
  expect(expire).toHaveBeenCalledOnce();
});
