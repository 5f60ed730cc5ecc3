import { expect, onTestFinished, test } from 'vitest';
import { continueSessions } from '../../../src/server/sessions/continue.ts';
import { restoreSessions } from '../../../src/server/sessions/recovery.ts';
import { Sessions } from '../../../src/server/sessions/registry.ts';
import { Store } from '../../../src/store/store.ts';
import { gateOf, RELEASE } from '../../gate/samples.ts';
import { fakeServer, send, unsent } from '../../support/fake-agent.ts';

const GO_ON = expect.stringContaining('Continue where you left off');

/** Ends the server as `kill-server` does, and starts another on its store. */
async function restart(server) {
  await server.sessions.stopAll();
  const sessions = new Sessions(new Store(server.sessions.store.folder), server.agent);
  server.sessions = sessions;
  onTestFinished(() => sessions.stopAll());
  await restoreSessions(sessions);
  for (const session of sessions.list()) session.env.recover(server.caller.env);
  return (name) => sessions.find(name);
}

const resume = ({ sessions, caller }, ...named) =>
  continueSessions(sessions, named, caller.env).map(({ name, outcome }) => `${name} ${outcome}`);

async function received(session) {
  const process = await session.wake();
  await new Promise(setImmediate);
  return process.received;
}

async function startTurn(session, text) {
  if (text) send(session, text);
  await received(session);
  session.process.startTurn();
}

test('a turn goes on, then what the cut left unsent goes in order, and all of it once', async () => {
  const server = fakeServer();
  const before = await server.create({ name: 'main' });
  await startTurn(before, 'Build it');
  before.record({ type: 'message-rejected', id: send(before, 'Rejected'), reason: 'No.' });
  for (const text of ['First', 'Second']) send(before, text);
  await restart(server);
  const session = (await restart(server))('main');
  expect(session.summary).toMatchObject({ status: 'failed', cutOff: { doing: '“Build it”' } });
  expect(server.processes).toHaveLength(1);

  expect([...resume(server, session), ...resume(server, session)]).toEqual(['main continued', 'main not-cut-off']);
  expect(await received(session)).toEqual([GO_ON, 'First', 'Second']);
  expect(unsent(session)).toEqual(['Rejected']);
});

test('a message that Claude never began on is only sent, and an idle session is not cut off', async () => {
  const server = fakeServer();
  send(await server.create({ name: 'main' }), 'Build it');
  await server.create({ name: 'idle' });
  const find = await restart(server);
  expect(resume(server, find('main'), find('idle'))).toEqual(['main continued', 'idle not-cut-off']);
  expect(await received(find('main'))).toEqual(['Build it']);
});

test('a message moves the session on, and a locked session stays cut off', async () => {
  const server = fakeServer();
  await startTurn(await server.create({ name: 'main' }), 'Build it');
  const session = (await restart(server))('main');
  const unlock = session.runtime.lock({ by: 'handoff', reason: 'It is elsewhere.' });
  expect(resume(server, session)).toEqual(['main refused']);
  unlock();
  expect(session.summary.cutOff).not.toBeNull();
  send(session, 'Do this instead');
  expect(resume(server, session)).toEqual(['main not-cut-off']);
  expect(await received(session)).toEqual(['Do this instead']);
});

test.each([
  ['queued', false, [], 'main waiting'],
  ['taken', true, [GO_ON], 'main continued'],
])('an answer to a gate that was %s is not given again', async (_, isTaken, messages, outcome) => {
  const server = fakeServer();
  const before = await server.create({ name: 'main' });
  await startTurn(before, 'Release it');
  before.record({ type: 'gate-changed', change: { type: 'armed', gate: gateOf(RELEASE) } });
  before.process.endTurn('Pick one.');
  const id = send(before, 'yes');
  if (isTaken) {
    await startTurn(before);
    before.record({ type: 'message-lost', id });
  }
  const session = (await restart(server))('main');
  expect(resume(server, session)).toEqual([outcome]);
  expect([await received(session), unsent(session)]).toEqual([messages, ['yes']]);
});

async function cutOffThread() {
  const server = fakeServer();
  const lead = await server.create({ name: 'lead' });
  lead.record({ type: 'thread-changed', thread: { role: 'thread', ask: false } });
  for (const name of ['api', 'docs']) {
    const subThread = await server.create({ name });
    subThread.record({ type: 'thread-changed', thread: { role: 'sub', thread: lead.id } });
    await lead.rounds.send({ callId: name, to: name, message: 'Do it' }, new AbortController().signal);
    await startTurn(subThread);
  }
  server.sessions.find('api').process.endTurn('Early.');
  return { server, find: await restart(server) };
}

async function finish(subThread) {
  await startTurn(subThread);
  subThread.process.endTurn('Late.');
}

const REPORT = expect.stringMatching(/"finished">\nEarly\..*"finished">\nLate\./s);

test('a round that is cut off twice gives one report, with the final replies', async () => {
  const { server, find: first } = await cutOffThread();
  expect(resume(server, first('lead'))).toEqual(['docs continued', 'lead continued']);
  await startTurn(first('docs'));
  const find = await restart(server);
  expect(resume(server, find('lead'))).toEqual(['docs continued', 'lead continued']);
  expect([find('lead').summary.status, await received(find('lead'))]).toEqual(['working', []]);
  await finish(find('docs'));
  expect(await received(find('lead'))).toEqual([REPORT]);
});

test.each([
  ['continued', (server, subThread) => resume(server, subThread)],
  ['sent a message', (_, subThread) => send(subThread, 'Finish it')],
])('a sub-thread that was %s first wakes no thread, and its reply is reported later', async (_, pickUp) => {
  const { server, find } = await cutOffThread();
  pickUp(server, find('docs'));
  await finish(find('docs'));
  expect([find('lead').summary.status, find('lead').process]).toEqual(['failed', undefined]);
  expect(resume(server, find('lead'))).toEqual(['lead continued']);
  expect(await received(find('lead'))).toEqual([REPORT]);
});
