import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { changeThread } from '../../../src/server/threads/membership.ts';
import { Refusal } from '../../../src/system/refusal.ts';
import { answer, fakeServer, send, unsent } from '../../support/fake-agent.ts';

const soon = (read) => expect.poll(read, { interval: 2 });
const LOCK = { by: 'handoff', reason: 'It is open elsewhere.' };

test('wakes that come together share one process', async () => {
  const { create, processes } = fakeServer();
  const session = await create();
  await session.runtime.stop();
  const [one, other] = await Promise.all([session.wake(), session.wake()]);
  expect(one).toBe(other);
  expect(processes).toHaveLength(2);
});

test('a crash fails the session and marks its queue unsent, and the next message starts a process', async () => {
  const { create, processes } = fakeServer();
  const session = await create();
  send(session, 'first');
  processes[0].exit('It crashed.');
  await soon(() => session.summary).toMatchObject({ status: 'failed', failure: 'It crashed.' });
  expect(unsent(session)).toEqual(['first']);
  send(session, 'second');
  await soon(() => processes[1]?.received).toEqual(['second']);
});

test('a message that comes during a stop goes to the next process, and an earlier one does not', async () => {
  const { create, processes } = fakeServer();
  const session = await create();
  processes[0].isSlowToEnd = true;
  send(session, 'before');
  void session.runtime.stop();
  send(session, 'during');
  processes[0].exit();
  await soon(() => processes[1]?.received).toEqual(['during']);
  expect(unsent(session)).toEqual(['before']);
});

test('Esc during a stop calls off the message that was waiting for the next process', async () => {
  const { create, processes } = fakeServer();
  const session = await create();
  processes[0].isSlowToEnd = true;
  void session.runtime.stop();
  send(session, 'during');
  const interrupted = session.interrupt();
  processes[0].exit();
  await interrupted;
  expect([unsent(session), session.runtime.phase.kind, processes.length]).toEqual([['during'], 'asleep', 1]);
});

test('a start that fails is thrown to whoever waits, and recorded', async () => {
  const { create, agent } = fakeServer();
  const session = await create();
  await session.runtime.stop();
  agent.start = () => Promise.reject(new Refusal('No binary.'));
  await expect(session.wake()).rejects.toThrow('No binary.');
  expect(session.state.failure).toBe('No binary.');
});

test('nothing starts in a folder that is not trusted, and a stop withdraws the question without a failure', async () => {
  const { sessions, caller, processes } = fakeServer();
  const session = await sessions.create({ trust: 'ask' }, caller);
  await soon(() => session.state.questions[0]?.kind).toBe('trust');
  await session.runtime.stop();
  expect([session.summary.status, processes]).toEqual(['idle', []]);
  send(session, 'again');
  await soon(() => session.state.questions).toHaveLength(1);
  answer(session, 'y');
  await soon(() => processes[0]?.received).toEqual(['again']);
});

test('a locked session refuses messages, wakes and other locks with its reason', async () => {
  const { create } = fakeServer();
  const session = await create();
  const unlock = session.runtime.lock(LOCK);
  expect(() => send(session, 'hello')).toThrow(LOCK.reason);
  expect(() => session.runtime.lock({ by: 'rewind', reason: 'Rewinding.' })).toThrow(LOCK.reason);
  await expect(session.wake()).rejects.toThrow(LOCK.reason);
  unlock();
  expect(await session.wake()).toBe(session.process);
});

test('a session that is reopened while it closes gets its process only after the old one has gone', async () => {
  const { create, sessions, processes, caller } = fakeServer();
  const session = await create();
  processes[0].isSlowToEnd = true;
  void sessions.close(session);
  const reopening = sessions.reopen(session.id);
  expect(() => send(session, 'hello')).toThrow('is closed');
  processes[0].exit();
  const reopened = await reopening;
  expect(await reopened.wake(caller.env)).toBe(processes[1]);
  expect(session.runtime.phase.kind).toBe('closed');
});

test('the end of the server fails the sessions that were at work, and only those', async () => {
  const { create, sessions } = fakeServer();
  const [busy, idle] = [await create(), await create()];
  send(busy, 'work');
  await sessions.stopAll();
  expect([busy.summary.status, idle.summary.status]).toEqual(['failed', 'idle']);
  expect(() => send(idle, 'hello')).toThrow('The server is ending.');
});

test('an idle session sleeps, but not while it has a background command', async () => {
  const { create, caller, processes } = fakeServer();
  const [busy, idle] = [await create(), await create()];
  processes[0].host.record({ type: 'pending', patch: { background: 1 } });
  const folder = join(caller.env.HOME, '.config', 'mullion');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), '{"sleepAfterMinutes": 0.0001}');
  for (const process of processes) process.endTurn('Done.');
  await soon(() => idle.runtime.phase.kind).toBe('asleep');
  expect(busy.runtime.phase.kind).toBe('running');
});

test('a sub-thread whose inbox can’t be guarded is stopped', async () => {
  const { create, processes } = fakeServer();
  const [thread, session] = [await create(), await create()];
  processes[1].guardInbox = () => Promise.reject(new Error('Unsupported.'));
  changeThread(thread, { add: [session], remove: [] });
  await soon(() => session.state.failure).toBe('Its inbox could not be guarded. Unsupported.');
});

test('a fault in recording an end does not keep the session from resting', async () => {
  const { create, agent } = fakeServer();
  const session = await create();
  send(session, 'work');
  agent.conversations.savedMessages = vi.fn().mockThrowOnce(new Error('The disk failed.'));
  session.process.exit();
  await soon(() => session.runtime.phase.kind).toBe('asleep');
});
