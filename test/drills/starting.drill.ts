import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, isAlive, survivorsOf, until } from '../support/index.ts';
import { kill } from '../support/processes.ts';
import { PNG } from '../support/scratch.ts';
import { connect, endServer } from './support/server.ts';

const RACERS = 20;

async function race(world, first) {
  const names = Array.from({ length: RACERS }, (_, index) => `racer-${first + index}`);
  await Promise.all(names.map((name) => world.cli('new', '--name', name)));
  const servers = async () => (await world.run('pgrep', ['-f', `server.js ${world.state} `])).stdout;
  await expect.poll(servers).toBe(`${world.serverPid()}`);
  expect(await world.json('ls')).toHaveLength(first + RACERS);
}

test('twenty commands that race to start a server get one, also over a dead one’s socket and lock', async () => {
  // Forty Claude Codes would add nothing to a race between servers.
  const world = await createWorld({ env: { MULLION_CLAUDE: '/bin/false' } });
  await race(world, 0);
  await world.killServer();
  await race(world, RACERS);
  expect(readdirSync(world.state).filter((name) => name.startsWith('server.lock'))).toEqual(['server.lock']);
});

test('a lock or a socket that is not a live server’s is replaced', async () => {
  const world = await createWorld();
  const bystander = world.run('sleep', ['900'], { reject: false });
  const [lock, socket] = ['server.lock', 'server.sock'].map((name) => join(world.state, name));
  mkdirSync(lock, { recursive: true });
  writeFileSync(join(lock, `${bystander.pid}-1_00000000`), '');
  writeFileSync(socket, 'not a socket');
  expect(await world.json('ls')).toEqual([]);
  expect(isAlive(bystander.pid)).toBe(true);

  await endServer(world);
  rmSync(lock, { recursive: true });
  writeFileSync(lock, 'not a folder');
  expect((await world.tryCli('ls')).stderr).toMatch(/file already exists.*server\.lock/);
});

test('a server whose socket was deleted is reached again, and one whose store was deleted ends', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  const pid = world.serverPid();
  rmSync(join(world.state, 'server.sock'));
  expect(await world.json('ls')).toMatchObject([{ name: 'main' }]);
  expect(world.serverPid()).toBe(pid);

  const family = world.adopt(pid);
  // Held still, or it could add a file while the folder is being emptied.
  kill(pid, 'SIGSTOP');
  rmSync(world.state, { recursive: true });
  kill(pid, 'SIGCONT');
  await until(() => survivorsOf(family).length === 0);
});

test('a home whose path is ten times too long for a socket address works', async () => {
  const world = await createWorld();
  const HOME = join(world.root, ...Array(6).fill('a very long folder é '.repeat(9)));
  mkdirSync(HOME, { recursive: true });
  const options = { env: { HOME, MULLION_HOME: undefined } };
  await world.cli('new', '--name', 'main', '--trust', options);
  expect((await world.cli('send', 'main', 'Hello', '--wait', options)).stdout).toBe('Noted.');
  await world.open(['attach', 'main'], options).waitFor('Noted.');
  expect(readdirSync(join(HOME, '.local/state/mullion'), { recursive: true }).join()).toContain('server.sock');
});

test('a session whose folder was deleted says so, keeps the message, and works once it is back', async () => {
  const world = await createWorld();
  const folder = world.repository('gone');
  await world.cli('new', '--name', 'main', '--cwd', folder, '--trust');
  await world.cli('send', 'main', 'Before', '--wait');
  await endServer(world);
  rmSync(folder, { recursive: true });
  expect((await world.tryCli('send', 'main', 'While gone', '--wait')).stderr).toContain(`The folder ${folder} is gone`);
  expect((await world.cli('show', 'main')).stdout).toMatch(/Before.*While gone\n {2}\(not sent\)/s);
  await world.open(['attach', 'main']).waitFor('is gone');
  mkdirSync(folder);
  expect((await world.cli('send', 'main', 'After', '--wait')).stdout).toBe('Noted.');
});

test('a message that was not sent keeps its images over a restart', async () => {
  const world = await createWorld();
  const folder = world.repository('gone');
  const { id: session } = await world.json('new', '--name', 'main', '--cwd', folder, '--trust');
  await endServer(world);
  rmSync(folder, { recursive: true });
  await world.cli('ls');
  const [id, images] = [randomUUID(), [{ name: 'red.png', mediaType: 'image/png', data: PNG.toString('base64') }]];
  await (await connect(world)).request('send', { session, id, text: 'Look', images });
  await world.reboot();
  mkdirSync(folder);
  await world.cli('ls');
  await (await connect(world)).request('resend', { session, id });
  expect(JSON.stringify((await world.waitForRequest('Look')).body.messages)).toContain('"type":"image"');
  await world.waitForStatus('main', 'idle');
  expect(readdirSync(join(world.state, 'journals', session, 'results'))).toEqual([]);
});
