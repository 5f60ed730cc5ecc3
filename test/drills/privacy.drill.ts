import { chmodSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, createWorld, NOBODY } from '../support/index.ts';
import { filesIn } from './support/files.ts';
import { connect } from './support/server.ts';

const SECRETS = {
  ANTHROPIC_API_KEY: 'sk-ant-api03-drill-0123456789',
  GITHUB_TOKEN: 'ghp_drill0123456789',
  DATABASE_URL: 'postgres://shop:drill-password@db/shop',
};

test('another user can reach neither the socket nor the store, whatever the umask', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  mkdirSync(world.state);
  for (const folder of [world.root, world.state]) chmodSync(folder, 0o777);
  world.model.on('Count', [{ tools: [bash('seq 5000')] }]);
  await world.run('sh', ['-c', 'umask 0 && mullion new --name main && mullion send main Count --wait']);

  const paths = ['', ...readdirSync(world.state, { recursive: true })].map((name) => join(world.state, name));
  expect(paths.join()).toMatch(/server\.sock.*results/);
  expect(paths.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
  // Only root can be someone else. For anyone else, the modes have to do.
  if (process.getuid() !== 0) return;
  const asNobody = (file, ...args) => world.run(file, args, { ...NOBODY, cwd: '/', reject: false });
  expect((await asNobody('ls', world.root)).stdout).toContain('state');
  expect((await asNobody('cat', join(world.state, 'state.json'))).stderr).toContain('Permission denied');
  const dial = `require('net').connect(process.argv[1], () => process.exit())`;
  expect((await asNobody(process.execPath, '-e', dial, join(world.state, 'server.sock'))).stderr).toContain('EACCES');
});

test('no file of the store holds a credential, even when an error quotes one', async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'echo $DATABASE_URL >&2; exit 1' }] }] };
  const world = await createWorld({
    env: SECRETS,
    settings: { hooks },
    files: { crash: '#!/bin/sh\necho "Bad token $GITHUB_TOKEN" >&2\nexit 1\n' },
  });
  world.model.on('Fail', [{ error: { status: 400, message: `Bad key ${SECRETS.ANTHROPIC_API_KEY}` } }]);
  await world.cli('new', '--name', 'main');
  expect((await world.tryCli('send', 'main', 'Fail', '--wait')).stderr).toContain('Bad key [ANTHROPIC_API_KEY]');
  expect((await world.cli('show', 'main')).stdout).toContain('postgres://shop:[secret]@db');

  await world.cli('new', '--name', 'crash', { env: { MULLION_CLAUDE: join(world.project, 'crash') } });
  await world.waitForStatus('crash', 'failed');
  expect((await world.cli('show', 'crash')).stdout).toContain('Bad token [GITHUB_TOKEN]');

  // A fault that nobody foresaw is logged, and this one's path quotes a token.
  await (await connect(world)).request('fullResult', { session: 'main', id: SECRETS.GITHUB_TOKEN }).catch(() => {});
  expect(readFileSync(join(world.state, 'server.log'), 'utf8')).toContain('[GITHUB_TOKEN]');

  const inline = JSON.stringify({ env: { SOME_API_KEY: 'drill-inline-0123456789' } });
  expect((await world.tryCli('new', '--', '--settings', inline)).stderr).toContain('holds a credential');

  const server = readFileSync(`/proc/${world.serverPid()}/environ`, 'utf8');
  await world.killServer();
  // A crash leaves the spool as it was.
  const left = filesIn(world.state);
  expect(Object.keys(left).join()).toContain('process/spool');
  expect((await world.tryCli('send', 'main', 'Fail', '--wait')).stderr).toContain('Bad key [ANTHROPIC_API_KEY]');
  const files = [left, filesIn(world.state), { server }].flatMap(Object.entries);
  const holders = files.filter(([, text]) => /drill-?[\w-]{8}/.test(text));
  expect(holders).toEqual([]);
});
