import { expect, test } from 'vitest';
import { START } from '../../support/session.ts';
import { openTranscript, turns } from '../panes/session/transcript/harness.ts';

test('a session that is watched for long holds only its last pages', () => {
  const { session } = openTranscript([]);
  for (const event of turns(101)) session.receive({ ...event, seq: session.state.seq + 1, at: START });
  const held = Array.from({ length: session.state.page }, (_, page) => page).filter((page) => session.page(page));
  expect(held).toEqual([6, 7, 8, 9]);
});
