import { expect, test } from 'vitest';
import { decisionOf, deliveryReceipt, sendQuestion } from '../../src/thread/approval.ts';

test('the question shows the whole message, and says why when asking is off', () => {
  const message = 'line\n'.repeat(500);
  expect(sendQuestion('api', message, true).steps).toMatchObject([
    { statement: undefined, details: [{ text: message }] },
  ]);
  expect(sendQuestion('api', message, false).steps[0]?.statement).toContain('10 rounds');
});

test('only a yes or an edit sends', () => {
  expect(decisionOf([{ keys: ['y'] }], 'Old')).toEqual({ verdict: 'send', text: 'Old' });
  expect(decisionOf([{ keys: ['e'], text: 'New' }], 'Old')).toEqual({ verdict: 'send', text: 'New' });
  for (const answer of [[], [{ keys: ['n'] }], [{ keys: ['e'], text: '' }]])
    expect(decisionOf(answer, 'Old').verdict).toBe('refuse');
});

test('Claude learns of a reason and of an edit', () => {
  expect(decisionOf([{ keys: ['n'], text: 'Not yet' }], 'Old')).toMatchObject({
    reason: expect.stringContaining('Not yet'),
  });
  expect(deliveryReceipt('api', 'Old', 'New')).toMatch(/edited.*New/s);
  expect(deliveryReceipt('api', 'Old', 'Old')).not.toContain('edited');
});
