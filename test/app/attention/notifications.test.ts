import { expect, test } from 'vitest';
import { notificationFor, windowTitle } from '../../../src/app/attention/attention.ts';

const summary = (status, rest = {}) => ({ status, questions: [], failure: null, finishedAt: 1, ...rest });
const asking = (...ids) => summary('waiting', { questions: ids.map((id) => ({ id, summary: `wants ${id}` })) });

test.each([
  ['work ends', summary('working'), summary('idle'), { event: 'finished', text: 'has finished' }],
  ['a turn ends while its workflow runs', summary('working'), summary('working', { finishedAt: 2 }), undefined],
  [
    'a whole turn passes unseen',
    summary('idle'),
    summary('idle', { finishedAt: 2 }),
    { event: 'finished', text: 'has finished' },
  ],
  [
    'a turn fails',
    summary('working'),
    summary('failed', { failure: 'API Error' }),
    { event: 'finished', text: 'failed: API Error' },
  ],
  ['a second question comes', asking('a'), asking('a', 'b'), { event: 'waiting', text: 'wants b' }],
  ['one of two questions is answered', asking('a', 'b'), asking('b'), undefined],
  ['an idle session gives up its process', summary('idle'), summary('idle'), undefined],
])('a notification when %s', (_, before, after, notification) => {
  expect(notificationFor(before, after)).toEqual(notification);
});

test('the window title counts what needs the user', () => {
  expect(windowTitle(['working', 'idle'])).toBe('Mullion');
  expect(windowTitle(['unseen', 'waiting', 'waiting'])).toBe('2 waiting · 1 finished · Mullion');
});
