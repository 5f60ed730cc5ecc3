import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Lifetime } from '../../src/demo/lifetime.ts';

const passMinutes = (minutes) => vi.advanceTimersByTime(minutes * 60_000);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a demo that nobody comes to expires in a minute', () => {
  const expire = vi.fn();
  new Lifetime(expire);
  passMinutes(1);
  expect(expire).toHaveBeenCalledOnce();
});

test('a demo expires 15 minutes after its last visitor leaves', () => {
  const expire = vi.fn();
  const lifetime = new Lifetime(expire);
  const [first, second] = [lifetime.visit(), lifetime.visit()];
  first();
  passMinutes(60);
  second();
  passMinutes(14);
  lifetime.visit()();
  passMinutes(14);
  expect(expire).not.toHaveBeenCalled();
  passMinutes(1);
  expect(expire).toHaveBeenCalledOnce();
});
