import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectLocally } from '../../src/link/local.ts';
import { ServerFault } from '../../src/rpc/messages.ts';
import { Refusal } from '../../src/system/refusal.ts';
import { createWorld } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';

const logOf = (world, name) => readFileSync(join(world.state, `${name}.log`), 'utf8');

test('at debug level the server logs each request’s method, outcome and duration, but not its parameters', async () => {
  const world = await createWorld({ env: { MULLION_LOG: 'debug' } });
  await world.cli('ls');
  expect((await world.tryCli('show', 'a-private-name')).stderr).toContain('a-private-name');
  await expect.poll(() => logOf(world, 'server')).toMatch(/DEBUG Request find: refusal in [\d.]+ ms\n/);
  expect(logOf(world, 'server')).toMatch(/DEBUG Request list: ok in [\d.]+ ms\n/);
  expect(logOf(world, 'server')).not.toContain('a-private-name');
});

test('a refusal is not logged, and a fault is logged and arrives as one', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  const { connection } = await connectLocally(world.env, false);
  onTestFinished(() => connection.close());
  await expect(connection.request('find', { name: 'other' })).rejects.toThrow(Refusal);
  await expect(connection.request('find', { name: 1 })).rejects.toThrow(Refusal);
  expect([loggedProblems(world.state), existsSync(join(world.state, 'client.log'))]).toEqual(['', false]);

  const fault = await connection
    .request('resultPiece', { session: 'main', id: 'gone', from: 0 })
    .catch((error) => error);
  expect(fault).toBeInstanceOf(ServerFault);
  expect(fault.message).toMatch(/^Internal error in the server: ENOENT.*server\.log\)$/);
  expect(logOf(world, 'server')).toMatch(/ERROR The request resultPiece failed\. Error: ENOENT/);
});

test('a command and the UI log to client.log, and not to the terminal', async () => {
  const world = await createWorld({ env: { MULLION_LOG: 'debug' } });
  expect((await world.tryCli('ls', '--host', 'not a host')).stderr).not.toContain('DEBUG');
  expect(logOf(world, 'client')).toContain('DEBUG The link to not a host is down');

  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main']);
  await terminal.waitFor('main');
  await world.killServer();
  await expect.poll(() => logOf(world, 'client')).toContain('WARN The link to the server is down');
  expect(terminal.raw).not.toMatch(/WARN|DEBUG/);
});

test('MULLION_TRACE writes both directions of a session’s protocol, without its secrets', async () => {
  const [fromShell, fromSettings] = ['a-token-from-the-shell', 'a-value-from-the-settings'];
  const world = await createWorld({ settings: { env: { ANY_NAME: fromSettings } } });
  await world.cli('new', '--name', 'main', { env: { MULLION_TRACE: '1', DEPLOY_TOKEN: fromShell } });
  const { id } = await world.session('main');
  await world.cli('send', 'main', '--wait', `Use ${fromShell}`);
  const trace = () => readFileSync(join(world.state, 'journals', id, 'trace.log'), 'utf8');
  await expect.poll(trace).toMatch(/"to":"mullion".*"type":"result"/);
  expect(trace()).toMatch(/"to":"claude".*Use \[DEPLOY_TOKEN\]/);
  for (const secret of [fromShell, fromSettings]) expect(trace()).not.toContain(secret);
});
