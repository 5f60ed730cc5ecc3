import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { gateOf, RELEASE } from '../../gate/samples.ts';
import { answer, fakeServer } from '../../support/fake-agent.ts';
import { START, userSays } from '../../support/session.ts';

const limited = (resetsAt) => [
  { type: 'turn-started' },
  { type: 'limited', resetsAt },
  { type: 'turn-ended', reply: { outcome: 'failed', text: 'Limit' } },
];
const GATE = { type: 'gate-changed', change: { type: 'restored', gate: gateOf(RELEASE) } };

/** A session whose turn a limit has stopped. By default that limit has lifted by now. */
async function stoppedByLimit(resetsAt = START) {
  const session = await fakeServer().create();
  const agree = () => {
    answer(session, 'y');
    return settled();
  };
  for (const event of [...userSays('Work'), ...limited(resetsAt)]) session.record(event);
  return { session, sent: session.process.received, agree };
}

test('Claude continues once the limit has lifted', async () => {
  const { sent, agree } = await stoppedByLimit();
  await agree();
  expect(sent).toEqual(['The usage limit has reset. Continue where you left off.']);
});

test('continuing never answers a gate', async () => {
  const { session, sent, agree } = await stoppedByLimit();
  session.record(GATE);
  await agree();
  expect(sent).toEqual([]);
  expect(session.state.items.at(-1).text).toContain('waits for your answer');
});

test('a continuation that is refused says so', async () => {
  const { session, agree } = await stoppedByLimit();
  session.runtime.lock({ by: 'external', reason: 'It is open elsewhere.' });
  await agree();
  expect(session.state.items.at(-1).text).toContain('It is open elsewhere.');
});

test.each([
  { type: 'rewound', to: { conversation: null, items: [] } },
  { type: 'message-imported', message: userSays('Go on')[0].message, entry: 'entry' },
  { type: 'turn-ended', reply: { outcome: 'finished', text: 'Done after all.' } },
])('the offer goes with the work that it would continue: $type', async (event) => {
  const { session } = await stoppedByLimit();
  session.record(event);
  expect(session.state.questions).toEqual([]);
});

test.each([
  ['a turn that Claude Code starts by itself', []],
  ['a report', [{ type: 'message-accepted', message: { id: 'report', text: '', origin: { kind: 'report' } } }]],
])('a yes holds when %s meets the same limit', async (_, cause) => {
  const resetsAt = Date.now() + 3_600_000;
  const { session, agree } = await stoppedByLimit(resetsAt);
  await agree();
  for (const event of [...cause, ...limited(resetsAt)]) session.record(event);
  expect(session.state.questions).toEqual([]);
  for (const event of userSays('Never mind')) session.record(event);
});
