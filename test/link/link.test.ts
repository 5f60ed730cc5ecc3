import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { LOCAL_HOST } from '../../src/link/link.ts';
import { openLink, whenUp } from '../../src/link/open.ts';
import { encodeFrame } from '../../src/rpc/framing.ts';
import { createWorld } from '../support/index.ts';
import { until } from '../support/until.ts';
import { startFakeServer } from './fake-server.ts';

function linkTo(world) {
  const link = openLink(LOCAL_HOST, { config: DEFAULT_CONFIG, env: world.env, persistent: true });
  onTestFinished(() => link.close());
  return link;
}

test('all that arrives before a close is handed on in wire order, with its control codes made visible', async () => {
  const world = await createWorld();
  const update = (params) => encodeFrame({ method: 'update', params });
  const before = Array.from({ length: 50 }, (_, mark) => ({ mark }));
  await startFakeServer(world.state, {
    list: (_, { socket }) => {
      const result = encodeFrame({ id: 2, result: '\x1b[2J' });
      socket.end([...before.map(update), result, update({ mark: '\x07', ending: true })].join(''));
    },
  });
  const link = linkTo(world);
  const seen = [];
  link.onUpdate(({ mark }) => seen.push(mark));
  seen.push(await link.call('list', {}));

  await until(() => link.status.state === 'ended');
  expect(seen).toEqual([...before.keys(), '␛[2J', '␇']);
});

test('a call is sent again under its command id after the server sends nonsense', async () => {
  const world = await createWorld();
  const ids = [];
  await startFakeServer(world.state, {
    list: ({ commandId }, { socket }) => (ids.push(commandId) === 1 ? socket.write('nonsense\r\n\r\n') : []),
  });
  expect(await linkTo(world).call('list', {})).toEqual([]);
  expect(ids).toEqual([ids[0], ids[0]]);
});

test('a server that dies is started again, and one that was ended is not', async () => {
  const world = await createWorld();
  const link = linkTo(world);
  const first = await whenUp(link);
  await link.call('setClientData', { key: 'draft', value: 'a\rb' });
  await world.killServer();
  expect(await link.call('getClientData', { key: 'draft' })).toBe('a\rb');
  expect(link.status.greeting.pid).not.toBe(first.pid);

  await world.cli('kill-server');
  await until(() => link.status.state === 'ended');
  await expect(link.call('list', {})).rejects.toThrow('No server is running.');
  expect(world.serverPid()).toBeUndefined();
});

test('an older server is replaced when it is idle', async () => {
  const world = await createWorld();
  const { called } = await startFakeServer(world.state, { greeting: { protocol: 1, version: '0.1.0' } });
  expect(await world.json('ls')).toEqual([]);
  expect(called).toEqual(['hello', 'shutdown']);
  expect(world.serverPid()).toBeDefined();
});

test('an older server at work is used as it is, if it speaks the same protocol', async () => {
  const world = await createWorld();
  const { called } = await startFakeServer(world.state, { greeting: { version: '0.0.1', working: 2 } });
  expect((await whenUp(linkTo(world))).notices).toEqual([expect.stringContaining('It has 2 sessions at work')]);
  expect(called).toEqual(['hello', 'list', 'hello']);
});

test.each([
  [{ protocol: 1, version: '0.1.0', working: 1 }, 'or you run mullion kill-server.'],
  [{ protocol: 99, version: '9.0.0' }, 'Upgrade Mullion here.'],
])('the server %j is left alone until kill-server', async (greeting, advice) => {
  const world = await createWorld();
  const { called } = await startFakeServer(world.state, { greeting });
  expect(await world.tryCli('ls')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(advice) });
  expect(called).not.toContain('shutdown');
  expect(await world.json('kill-server')).toEqual({ ended: true });
});

test('a server that can’t be replaced names the sessions that hold it', async () => {
  const world = await createWorld();
  const session = (name, status) => ({ info: { name }, status, questions: [] });
  await startFakeServer(world.state, {
    greeting: { protocol: 1, version: '0.1.0', working: 1 },
    list: () => [session('api', 'working'), session('docs', 'idle')],
  });
  expect((await world.tryCli('ls')).stderr).toContain('It has 1 session at work (api), so it stays');
});
