import { expect, test } from 'vitest';
import { waitForReply } from '../../src/cli/commands/send.ts';
import { summarize } from '../../src/session/summary.ts';
import { Refusal } from '../../src/system/refusal.ts';
import { stateAfter } from '../support/session.ts';

const summary = summarize(stateAfter());

function ending({ open, reply }) {
  const call = async (method) => (method === 'reply' ? reply() : open);
  return waitForReply({ call, onUpdate() {}, onStatus() {} }, summary.info, 'message', () => new Promise(() => {}));
}

const refuse = () => Promise.reject(new Refusal('Refused.'));

test('a session that closes just after the send ends the wait as closed', async () => {
  expect(await ending({ open: [], reply: refuse })).toMatchObject({ outcome: 'closed', reply: null });
});

test('one that closes just after its reply has still replied', async () => {
  const reply = () => ({ outcome: 'finished', text: 'Done.' });
  expect(await ending({ open: [], reply })).toMatchObject({ outcome: 'finished', reply: 'Done.' });
});

test('a refusal about an open session stays an error', async () => {
  await expect(ending({ open: [summary], reply: refuse })).rejects.toThrow('Refused.');
});
