import { expect, test } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { createWorld } from '../support/index.ts';
import { createHost } from '../support/ssh.ts';

test('a mistake in the config stops only what would start a session without its defaults', async () => {
  const world = await createWorld();
  writeFiles(world.state, { 'config.json': '{ "defaults": { "permissionMode": "plan", }, // careful\n}' });
  await world.cli('new', '--name', 'main');
  writeFiles(world.state, { 'config.json': '{ "defaults": { "permisionMode": "plan" } }' });
  const stderr = expect.stringContaining('defaults.permisionMode: unknown key');

  expect(await world.tryCli('new')).toMatchObject({ exitCode: 1, stderr });
  expect(await world.json('ls')).toHaveLength(1);
  for (const args of [['ls'], ['show', 'main'], ['wait', 'main'], ['runs'], ['stop', 'main'], ['close', 'main']])
    expect(await world.tryCli(...args)).toMatchObject({ exitCode: 0, stderr });
  expect(await world.json('kill-server')).toEqual({ ended: true });
});

test("a host's command is still used when the mistake is elsewhere", async () => {
  const local = await createWorld();
  await createHost(local, 'box');
  const hosts = '["-V", { "host": "box", "command": "/nowhere/mullion" }]';
  writeFiles(local.state, { 'config.json': `{ "mouse": true "hosts": ${hosts} }` });
  expect((await local.tryCli('ls', '--host', 'box')).stderr).toMatch(/comma expected.*\/nowhere\/mullion/s);
});
