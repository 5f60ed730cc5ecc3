import { expect, test } from 'vitest';
import { isDestination } from '../../src/system/destination.ts';

test.each(['box', 'my-box.example.com', 'me@box', 'ssh://me@box:2222', '::1', 'ssh://[::1]:22'])(
  '%j is a destination',
  (text) => expect(isDestination(text)).toBe(true),
);

test.each(['', '-V', 'me@-V', 'ssh://-V', 'box ls', 'box;ls', '$(ls)', '`ls`', 'box\n'])('%j is not', (text) =>
  expect(isDestination(text)).toBe(false),
);
