import { rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { openLink } from '../../src/link/open.ts';
import { clientDataName } from '../../src/store/store.ts';
import { bash, createWorld } from '../support/index.ts';
import { familyOf, survivorsOf } from '../support/processes.ts';
import { createHost } from '../support/ssh.ts';
import { until } from '../support/until.ts';

/** Resolves to the server and all its processes, once a session's command runs. */
async function startWork(world) {
  world.model.on('Work', [{ tools: [bash('touch started && sleep 600')] }]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'default', 'Work');
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'allow');
  await until(() => familyOf([world.serverPid()]).some(({ command }) => /^sleep.600/.test(command)));
  return world.adopt(world.serverPid());
}

/** Blocks the server in a read that never returns, as a dead network disk would. */
async function freeze(world) {
  const link = openLink('', { config: DEFAULT_CONFIG, env: world.env, persistent: false });
  await link.call('setClientData', { key: 'other', value: 1 });
  const fifo = join(world.state, clientDataName('stuck'));
  await world.run('mkfifo', [fifo]);
  link.call('getClientData', { key: 'stuck' }).catch(() => {});
  const writer = await open(fifo, 'w');
  onTestFinished(() => writer.close());
  link.close();
  rmSync(fifo);
}

test.each([
  ['stopped', (world) => process.kill(world.serverPid(), 'SIGSTOP')],
  ['blocked', freeze],
  ['without its socket', (world) => rmSync(join(world.state, 'server.sock'))],
])("kill-server ends a server that is %s, with its sessions' processes", async (_, spoil) => {
  const world = await createWorld();
  const family = await startWork(world);
  await spoil(world);
  expect(await world.json('kill-server')).toEqual({ ended: true });
  expect(survivorsOf(family)).toEqual([]);
  expect(await world.json('kill-server')).toEqual({ ended: false });
  expect(await world.json('ls')).toMatchObject([{ name: 'main' }]);
});

test('kill-server ends a frozen server on a host', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  const family = await startWork(box);
  await freeze(box);
  expect(await local.json('kill-server', '--host', 'box')).toEqual({ ended: true });
  expect(survivorsOf(family)).toEqual([]);
});
