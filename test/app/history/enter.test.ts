import { expect, test } from 'vitest';
import { enterCommandLine } from '../../../src/app/history/enter.ts';

const config = { hosts: [{ host: 'box', command: '~/bin/mullion' }] };

test('a hand-over on another machine runs the command configured for it', async () => {
  expect((await enterCommandLine('box', 's1a', 'shell', config)).slice(-3)).toEqual([
    '--',
    'box',
    '~/bin/mullion enter shell s1a',
  ]);
});

test('an id that a shell would read as more than a word is refused', async () => {
  await expect(enterCommandLine('box', 's1; date', 'shell', config)).rejects.toThrow('an id that Mullion never makes');
});
