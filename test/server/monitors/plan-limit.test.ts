import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { limitFeature } from '../../../src/server/monitors/plan-limit.ts';
import { Questions } from '../../../src/server/sessions/questions.ts';
import { gateOf, RELEASE } from '../../gate/samples.ts';
import { foldEvents, START, stateAfter, userSays } from '../../support/session.ts';

const limited = (resetsAt) => [
  { type: 'turn-started' },
  { type: 'limited', resetsAt },
  { type: 'turn-ended', reply: { outcome: 'failed', text: 'Limit' } },
];
const GATE = { type: 'gate-changed', change: { type: 'restored', gate: gateOf(RELEASE) } };

/** A session whose turn a limit has stopped. By default that limit has lifted by now. */
function stoppedByLimit(resetsAt = START) {
  const feature = limitFeature();
  const sent = [];
  const session = {
    state: stateAfter(userSays('Work')),
    get info() {
      return session.state.info;
    },
    record(event) {
      const before = session.state;
      session.state = foldEvents(before, [event]);
      feature.onEvent(session, event, before);
    },
    ask: (question, signal) => questions.ask(question, signal),
    send: ({ text }) => sent.push(text),
  };
  const questions = new Questions(session.record);
  const agree = () => {
    questions.close(session.state.questions[0].id, [{ keys: ['y'] }]);
    return settled();
  };
  limited(resetsAt).forEach(session.record);
  return { session, sent, agree };
}

test('Claude continues once the limit has lifted', async () => {
  const { sent, agree } = stoppedByLimit();
  await agree();
  expect(sent).toEqual(['The usage limit has reset. Continue where you left off.']);
});

test('continuing never answers a gate', async () => {
  const { session, sent, agree } = stoppedByLimit();
  session.record(GATE);
  await agree();
  expect(sent).toEqual([]);
  expect(session.state.items.at(-1).text).toContain('waits for your answer');
});

test('a continuation that is refused says so', async () => {
  const { session, agree } = stoppedByLimit();
  session.send = () => {
    throw new Error('It is open elsewhere.');
  };
  await agree();
  expect(session.state.items.at(-1).text).toContain('It is open elsewhere.');
});

test.each([
  { type: 'rewound', to: { conversation: null, items: [] } },
  { type: 'message-imported', message: userSays('Go on')[0].message, entry: 'entry' },
  { type: 'turn-ended', reply: { outcome: 'finished', text: 'Done after all.' } },
])('the offer goes with the work that it would continue: $type', (event) => {
  const { session } = stoppedByLimit();
  session.record(event);
  expect(session.state.questions).toEqual([]);
});

test.each([
  ['a turn that Claude Code starts by itself', []],
  ['a report', [{ type: 'message-accepted', message: { id: 'report', text: '', origin: { kind: 'report' } } }]],
])('a yes holds when %s meets the same limit', async (_, cause) => {
  const resetsAt = Date.now() + 3_600_000;
  const { session, agree } = stoppedByLimit(resetsAt);
  await agree();
  [...cause, ...limited(resetsAt)].forEach(session.record);
  expect(session.state.questions).toEqual([]);
  userSays('Never mind').forEach(session.record);
});
