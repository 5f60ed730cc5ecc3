import { expect, test } from 'vitest';
import { oneAtATime } from '../../src/server/one-at-a-time.ts';

test('a job waits for the one before it with its key, even if that fails, and for no other', async () => {
  const inOrder = oneAtATime();
  const started = [];
  let fail = (_: Error) => {};
  const first = inOrder(
    'shop',
    () =>
      new Promise((_, reject) => {
        fail = reject;
      }),
  );
  const second = inOrder('shop', async () => started.push('second'));
  await inOrder('infra', async () => started.push('other'));
  expect(started).toEqual(['other']);

  fail(new Error('Locked'));
  await expect(first).rejects.toThrow('Locked');
  expect(await second).toBe(2);
});
