import { setImmediate as delivered } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { printed, RELEASE } from '../../gate/samples.ts';
import { answer, fakeServer, send, unsent } from '../../support/fake-agent.ts';

/** A session in the middle of its first turn. */
async function working() {
  const server = fakeServer();
  const session = await server.create();
  const { process } = session;
  send(session, 'work');
  await delivered();
  process.startTurn();
  return { ...server, session, process };
}

function launchRun({ host }) {
  host.record({ type: 'tool-called', id: 'call', call: { name: 'Workflow', subject: 'audit', details: [] } });
  host.record({
    type: 'run-changed',
    id: 'call',
    change: { kind: 'launched', facts: { taskId: 'task', name: 'audit' } },
  });
}

test('each message whose sender waits gets a turn and a reply of its own, while typed words join the running turn', async () => {
  const { session, process } = await working();
  const ids = ['one', 'two'].map((text) => send(session, text, { needsOwnTurn: true }));
  send(session, 'typed');
  await delivered();
  expect(process.received).toEqual(['work', 'typed']);
  process.startTurn();
  process.endTurn('Worked.');
  for (const text of ['one', 'two']) {
    await delivered();
    expect(process.inbox.map((message) => message.text)).toEqual([text]);
    process.startTurn();
    process.endTurn(`Reply to ${text}`);
  }
  const replies = await Promise.all(ids.map((id) => session.delivery.reply(id)));
  expect(replies.map(({ text }) => text)).toEqual(['Reply to one', 'Reply to two']);
});

test('a message that is sent twice with one id is delivered once', async () => {
  const { session, process } = await working();
  send(session, 'again', { id: send(session, 'again') });
  await delivered();
  expect(process.received).toEqual(['work', 'again']);
});

test.each([
  ['is held', { needsOwnTurn: true }],
  ['the process has', {}],
])('a queued message that %s can be taken back', async (_, fields) => {
  const { session, process } = await working();
  const id = send(session, 'oops', fields);
  await delivered();
  expect(await session.delivery.takeBack(id)).toBe(true);
  process.endTurn('Worked.');
  await delivered();
  expect([process.inbox, session.state.queue]).toEqual([[], []]);
});

test('a restart keeps the held messages for the new process', async () => {
  const { session, processes } = await working();
  send(session, 'held', { needsOwnTurn: true });
  await session.restart();
  await delivered();
  expect(processes[1].received).toEqual(['held']);
});

test('a held message still goes to a process that finishes its work under a lock', async () => {
  const { session, process } = await working();
  send(session, 'held', { needsOwnTurn: true });
  session.runtime.lock({ by: 'external', reason: 'It is open elsewhere.' });
  process.endTurn('Worked.');
  await delivered();
  expect(process.received).toEqual(['work', 'held']);
});

async function clearingUnderWorkflow() {
  const { session, process } = await working();
  send(session, '/clear');
  send(session, 'afterwards');
  launchRun(process);
  process.endTurn('Launched.');
  await delivered();
  expect(session.state.questions[0].summary).toContain('would stop the workflow audit');
  return { session, process };
}

test('/clear waits for a yes before it stops a workflow, and what follows waits for the next conversation', async () => {
  const { session, process } = await clearingUnderWorkflow();
  expect(process.received).toEqual(['work']);
  answer(session, 'y');
  await delivered();
  expect(process.received).toEqual(['work', '/clear']);
  process.startTurn();
  process.host.record({ type: 'cleared' });
  process.endTurn('');
  await delivered();
  expect(process.received).toEqual(['work', '/clear', 'afterwards']);
});

test('after a no, nothing is cleared and what followed is unsent', async () => {
  const { session, process } = await clearingUnderWorkflow();
  answer(session, 'n');
  await delivered();
  expect([process.received, unsent(session)]).toEqual([['work'], ['afterwards']]);
});

test('taking the /clear back withdraws its question', async () => {
  const { session } = await clearingUnderWorkflow();
  await session.delivery.takeBack(session.state.queue[0].id);
  expect(session.state.questions).toEqual([]);
});

test('a message that would answer an unseen gate is taken back', async () => {
  const { session, process } = await working();
  send(session, 'b', { seenGate: null });
  await delivered();
  await process.host.bashOutput({ stdout: printed(RELEASE), fromSubagent: false });
  expect([process.inbox, unsent(session)]).toEqual([[], ['b']]);
});

test('the process is stopped if it can’t give that message back', async () => {
  const { session, process } = await working();
  send(session, 'b', { seenGate: null });
  await delivered();
  process.takeBack = () => Promise.reject(new Error('Unsupported.'));
  await process.host.bashOutput({ stdout: printed(RELEASE), fromSubagent: false });
  expect([session.summary.status, unsent(session)]).toEqual(['failed', ['b']]);
});

test('a delivered /clear that a launch overtakes comes back unsent, in order with what followed it', async () => {
  const { session, process } = await working();
  process.endTurn('Worked.');
  send(session, '/clear');
  send(session, 'afterwards');
  await delivered();
  process.host.record({ type: 'turn-started' });
  launchRun(process);
  await delivered();
  expect(unsent(session)).toEqual(['/clear', 'afterwards']);
});

test('delivered and held messages that a gate overtakes come back unsent in order', async () => {
  const { session, process } = await working();
  send(session, 'first', { seenGate: null });
  send(session, 'second', { seenGate: null, needsOwnTurn: true });
  await delivered();
  await process.host.bashOutput({ stdout: printed(RELEASE), fromSubagent: false });
  expect(unsent(session)).toEqual(['first', 'second']);
});

test('a held message does not go to a process that a rewind is about to stop', async () => {
  const { session, process } = await working();
  send(session, 'held', { needsOwnTurn: true });
  session.runtime.lock({ by: 'rewind', reason: 'Rewinding.' });
  process.endTurn('Worked.');
  await delivered();
  expect(process.received).toEqual(['work']);
});

test('a message that came just after one process had gone does not outlive the next', async () => {
  const { session, process, processes } = await working();
  process.exit();
  await process.ended;
  expect(session.runtime.phase.kind).toBe('cleaning');
  for (const text of ['started', 'held']) send(session, text, { needsOwnTurn: true });
  await session.wake();
  await delivered();
  processes[1].startTurn();
  const stopped = session.runtime.stop();
  send(session, 'during the stop');
  await stopped;
  expect(unsent(session)).toEqual(['held']);
});

test('a held answer that was stored just before a crash is not reported as lost', async () => {
  const { session, process } = await working();
  await process.host.bashOutput({ stdout: printed(RELEASE), fromSubagent: false });
  process.endTurn('Pick one.');
  process.host.record({ type: 'turn-started' });
  session.record({ type: 'gate-changed', change: { type: 'held', key: RELEASE.options[0].key } });
  // Within a turn the gate outlasts the message's acceptance, as it does when a crash comes between the two.
  send(session, 'yes', { origin: { kind: 'gate', question: 'Release?', label: 'Yes' } });
  await delivered();
  process.startTurn();
  expect(session.state.gate.answered).toBeDefined();
  expect(session.state.items.filter(({ kind }) => kind === 'notice')).toEqual([]);
});
