import { expect, test } from 'vitest';
import { handoffCommandLine } from '../../../src/app/history/handoff.ts';

const config = { hosts: [{ host: 'box', command: '~/bin/mullion' }] };

test('a hand-over on another machine runs the command configured for it', async () => {
  expect((await handoffCommandLine('box', 's1a', 'shell', config)).slice(-3)).toEqual([
    '--',
    'box',
    '~/bin/mullion handoff shell s1a',
  ]);
});

test('an id that a shell would read as more than a word is refused', async () => {
  await expect(handoffCommandLine('box', 's1; date', 'shell', config)).rejects.toThrow(
    'an id that Mullion never makes',
  );
});
