import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { connectLocally } from '../../src/link/local.ts';
import { PROTOCOL } from '../../src/server/contract.ts';
import { markedProcesses } from '../../src/system/processes.ts';
import { VERSION } from '../../src/system/version.ts';
import { connect } from '../drills/support/server.ts';
import { reply } from '../support/hosted.ts';
import { agents, bash, createWorld, Hold, isAlive, until, workflow } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';
import { createHost } from '../support/ssh.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const ASKS = ['--permission-mode', 'default'];
const NEWER = '99.0.0';

/** Installs this build as the world's `mullion`, in a folder that a later version can be installed over. */
function install(world, name = 'installed') {
  const folder = join(world.root, name);
  mkdirSync(folder);
  // Other tests write code caches there meanwhile.
  const filter = (path) => !basename(path).includes('-cache');
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(ROOT, part), join(folder, part), { recursive: true, filter });
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  const program = join(folder, 'bin/mullion.js');
  writeFileSync(join(world.root, 'bin/mullion'), `#!/bin/sh\nexec '${process.execPath}' '${program}' "$@"\n`);
  const edit = (file, from, to) =>
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replace(from, to));
  return {
    folder,
    edit,
    cli: (args, options) => world.run(process.execPath, [program, ...args], { reject: false, ...options }),
    open: (args) => world.openProgram(process.execPath, [program, ...args]),
    async upgrade({ protocol = PROTOCOL } = {}) {
      for (const part of ['src', 'scripts', 'tsconfig.json'])
        cpSync(join(ROOT, part), join(folder, part), { recursive: true });
      edit('package.json', `"version": "${VERSION}"`, `"version": "${NEWER}"`);
      edit('src/server/contract.ts', /PROTOCOL = \d+/, `PROTOCOL = ${protocol}`);
      await world.run(process.execPath, [join(folder, 'scripts/build.js')]);
    },
  };
}

const ask = async (world, method, params = {}) => (await connect(world)).request(method, params);
const processOf = async (world, session) => (await ask(world, 'state', { session })).process;
const count = (text, part) => text.split(part).length - 1;
const timesRead = (world, text) => world.model.requests.filter(({ latest }) => latest.includes(text)).length;
const whenServed = (world, old) =>
  until(async () => (await ask(world, 'hello').catch(() => ({ pid: old }))).pid !== old);
const serversOf = (world) =>
  markedProcesses([`HOME=${world.home}`]).filter((each) => isAlive(each.pid) && each.program() === 'node');

test('a stream, a prompt and a workflow outlive three kills and an upgrade, and the open UI carries on', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const mullion = install(world);
  const holds = Array.from({ length: 4 }, () => new Hold());
  const agentHold = new Hold();
  const words = ['One, ', holds[0], 'two, ', holds[1], 'three, ', holds[2], 'four, ', holds[3], 'five.'];
  world.model.on('Stream it', [{ text: words }]);
  world.model.on('Touch it', [{ tools: [bash('echo once >> touched')] }, 'Touched.']);
  const phases = { Scan: agents(2), Judge: [{ label: 'judge', steps: [{ hold: agentHold, text: 'Fine.' }] }] };
  world.model.on('Run it', [{ tools: [workflow(world.model, { name: 'audit', phases })] }, 'Launched.', 'It is done.']);
  await mullion.cli(['new', '--name', 'streams']);
  await mullion.cli(['new', '--name', 'asks', ...ASKS, 'Touch it']);
  await mullion.cli(['new', '--name', 'runs', ...ASKS, 'Run it']);
  const sending = mullion.cli(['send', 'streams', '-', '--wait'], { input: 'Stream it' });
  const terminal = mullion.open(['attach', 'asks']);
  await terminal.waitFor('Run this command?');
  await Promise.all([agentHold.reached, holds[0].reached]);
  const waiting = mullion.cli(['wait', 'runs', '--json']);
  const processes = () => Promise.all(['streams', 'asks', 'runs'].map((name) => processOf(world, name)));
  const before = await processes();

  for (const hold of holds.slice(0, 3)) {
    await hold.reached;
    const server = world.serverPid();
    await world.killServer();
    hold.release();
    await whenServed(world, server);
  }
  await mullion.upgrade({ protocol: PROTOCOL + 1 });
  terminal.type('Half a thought');
  await terminal.waitFor('Half a thought');
  expect(await mullion.cli(['ls'])).toMatchObject({ exitCode: 0, stderr: '' });
  expect(await ask(world, 'hello')).toMatchObject({ version: NEWER, protocol: PROTOCOL + 1 });
  await until(() => count(terminal.raw, '\x1b[?1049h') === 2);
  await terminal.waitFor('Half a thought');
  await terminal.waitFor('Run this command?');

  await terminal.press('ctrl+u');
  await terminal.answer('tab', 'y');
  await terminal.waitFor('Touched.');
  holds[3].release();
  agentHold.release();
  expect(await sending).toMatchObject({ exitCode: 0, stdout: 'One, two, three, four, five.', stderr: '' });
  expect(JSON.parse((await waiting).stdout)).toMatchObject([{ name: 'runs', status: 'idle' }]);
  expect(await processes()).toEqual(before);
  expect(timesRead(world, 'Stream it')).toBe(1);
  expect(readFileSync(join(world.project, 'touched'), 'utf8')).toBe('once\n');
  expect(count((await mullion.cli(['show', 'runs'])).stdout, 'It is done.')).toBe(1);
  expect(loggedProblems(world.state)).toBe('');
});

test('several newer commands at once end with one server, and a UI that it understands just reconnects', async () => {
  const world = await createWorld();
  const mullion = install(world);
  await mullion.upgrade();
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Hello');
  const claude = await processOf(world, 'main');
  const terminal = world.open(['attach', 'main']);
  await terminal.waitFor('Noted.');
  for (const result of await Promise.all([1, 2, 3].map(() => mullion.cli(['ls']))))
    expect(result).toMatchObject({ exitCode: 0, stderr: '' });

  expect(count(readFileSync(join(world.state, 'server.log'), 'utf8'), 'is listening')).toBe(2);
  expect((await ask(world, 'hello')).version).toBe(NEWER);
  await until(() => serversOf(world).length === 2);
  world.model.on('Again', ['Still here.']);
  await terminal.submit('Again');
  await terminal.waitFor('Still here.');
  expect(await processOf(world, 'main')).toEqual(claude);
});

test('a UI that is too old says so and stays, where no newer program is installed in its place', async () => {
  const world = await createWorld();
  const mullion = install(world);
  await mullion.upgrade({ protocol: PROTOCOL + 1 });
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 200 });
  await terminal.waitFor('main');
  await mullion.cli(['ls']);
  await terminal.waitFor('Upgrade Mullion here.');
  expect(count(terminal.raw, '\x1b[?1049h')).toBe(1);
});

test('a newer server that can’t start leaves the old one at work', async () => {
  const world = await createWorld();
  const mullion = install(world);
  await mullion.upgrade();
  const hold = new Hold();
  world.model.on('Work', [{ hold, text: 'Worked.' }]);
  await world.cli('new', '--name', 'main', 'Work');
  await hold.reached;
  const server = world.serverPid();
  mullion.edit('dist/server.js', /$/, '\n(');
  const stderr = expect.stringMatching(/work is untouched.*server\.log.*run mullion restart-server/s);
  expect(await mullion.cli(['ls'])).toMatchObject({ exitCode: 0, stderr });
  expect(await mullion.cli(['restart-server'])).toMatchObject({ exitCode: 1, stderr });
  hold.release();
  await world.cli('wait', 'main');
  expect(world.serverPid()).toBe(server);
});

test('environments pass over in memory, and a start that waits at a question is made again', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  const env = { DEPLOY_TOKEN: 'only-ever-in-memory', COLOUR: 'gr\x1ben' };
  const cwd = world.repository('fresh');
  const caller = await connectLocally({ ...world.env, ...env }, true);
  await caller.connection.request('create', { name: 'main', cwd, trust: 'ask' });
  await caller.connection.request('send', { session: 'main', id: crypto.randomUUID(), text: 'Print it' });
  world.model.on('Print it', [{ tools: [bash('printf %s "$COLOUR" > colour')] }, 'Printed.']);
  const [question] = (await world.waitForStatus('main', 'waiting')).questions;
  const server = world.serverPid();
  expect(await world.json('restart-server')).toEqual({ version: VERSION, pid: world.serverPid() });
  expect(isAlive(server)).toBe(false);

  expect((await world.waitForStatus('main', 'waiting')).questions).toMatchObject([{ summary: question.summary }]);
  const [{ id, steps }] = (await ask(world, 'state', { session: 'main' })).questions;
  const yes = steps[0].choices.find(({ key }) => key === 'y');
  await ask(world, 'answer', { session: 'main', question: id, answer: [{ keys: [yes.key] }] });
  await world.cli('wait', 'main');
  expect(readFileSync(join(cwd, 'colour'), 'utf8')).toBe(env.COLOUR);
  expect(timesRead(world, 'Print it')).toBe(1);
  expect((await world.run('grep', ['-rlD', 'skip', env.DEPLOY_TOKEN, world.state], { reject: false })).stdout).toBe('');
});

test('a message that is sent as its session starts is delivered once', async () => {
  const world = await createWorld();
  await world.cli('ls');
  await Promise.all([world.cli('new', '--name', 'main', 'Just once'), world.cli('restart-server')]);
  await world.cli('restart-server');
  await world.cli('wait', 'main');
  expect(timesRead(world, 'Just once')).toBe(1);
});

test('a session can’t replace its server', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  const tools = [bash('mullion restart-server; env -u MULLION_SESSION mullion restart-server')];
  world.model.on('Try it', [{ tools }, 'Tried.']);
  await world.cli('new', '--name', 'main');
  const server = world.serverPid();
  await reply(world, 'main', 'Try it');
  expect(world.model.requests.at(-1).latest).toMatch(/Can’t replace the server.*only the commands that read work/s);
  expect(world.serverPid()).toBe(server);
});

test('a waiting command brings a crashed server back, and ends with kill-server', async () => {
  const world = await createWorld();
  const [first, second] = [new Hold(), new Hold()];
  world.model.on('First', [{ text: ['One, ', first, 'two.'] }]);
  world.model.on('Second', [{ hold: second, text: 'Never.' }]);
  await world.cli('new', '--name', 'main');
  const sending = world.cli('send', 'main', 'First', '--wait');
  await first.reached;
  await world.killServer();
  first.release();
  expect(await sending).toMatchObject({ stdout: 'One, two.', stderr: '' });

  await world.cli('send', 'main', 'Second');
  await second.reached;
  const server = world.serverPid();
  await world.killServer();
  const waiting = world.tryCli('wait', 'main', { env: { MULLION_LOG: 'debug' } });
  await whenServed(world, server);
  await until(() => readFileSync(join(world.state, 'server.log'), 'utf8').includes('Request subscribe'));
  await world.cli('kill-server');
  expect(await waiting).toMatchObject({ exitCode: 1, stderr: 'mullion: The server was ended.' });
  await until(() => !world.serverPid());
});

test('a handoff outlasts a crash and a replacement', async () => {
  const world = await createWorld();
  const [claude, done] = [join(world.project, 'claude'), join(world.project, 'done')];
  const ownUi = `echo 'Own UI'; until [ -e '${done}' ]; do sleep 0.05; done`;
  world.write({ claude: `#!/bin/sh\nif [ -t 0 ]; then ${ownUi}; else exec '${world.env.MULLION_CLAUDE}' "$@"; fi\n` });
  await world.cli('new', '--name', 'main', { env: { MULLION_CLAUDE: claude } });
  await reply(world, 'main', 'Hello');
  const terminal = world.open(['handoff', 'login', 'main'], { env: { MULLION_CLAUDE: claude } });
  await terminal.waitFor('Own UI');
  const isLocked = () =>
    ask(world, 'beginHandoff', { session: 'main', target: 'login' }).catch(({ message }) => /still open/.test(message));
  for (const end of [() => world.cli('restart-server'), () => world.killServer()]) {
    const server = world.serverPid();
    await end();
    await whenServed(world, server);
    await world.cli('ls');
    expect(await isLocked()).toBe(true);
  }
  writeFileSync(done, '');
  await terminal.waitForExit();
  expect(count((await world.cli('show', 'main')).stdout, 'Back from /login.')).toBe(1);
});

test.each(['here', 'on a host'])('after a crash %s, doctor sees the work and kill-server ends it', async (where) => {
  const local = await createWorld();
  const world = where === 'here' ? local : await createHost(local, 'box');
  const host = where === 'here' ? [] : ['--host', 'box'];
  const hold = new Hold();
  world.model.on('Work', [{ hold, text: 'Worked.' }]);
  await world.cli('new', '--name', 'main', 'Work');
  await hold.reached;
  await world.cli('send', 'main', 'Queued');
  const claude = await processOf(world, 'main');
  await world.killServer();

  const { stdout } = await local.tryCli('doctor', ...host);
  expect(stdout).toContain('No server is running, but its sessions still have processes.');
  if (where === 'here') expect(stdout).toContain(`(process ${claude.pid})`);
  expect(isAlive(world.serverPid())).toBe(false);
  expect(await local.json('kill-server', ...host)).toEqual({ ended: true });
  expect([isAlive(claude.pid), timesRead(world, 'Queued')]).toEqual([false, 0]);
  expect(await local.json('kill-server', ...host)).toEqual({ ended: false });
  expect((await world.session('main')).status).toBe('failed');
});

test('a host’s server is replaced by its newer Mullion, and on request, under a command that waits', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  const hold = new Hold();
  box.model.on('Work', [{ hold, text: 'Worked.' }]);
  await box.cli('new', '--name', 'main');
  const sending = local.cli('send', 'main', 'Work', '--wait', '--host', 'box');
  await hold.reached;
  await install(box).upgrade();
  await local.cli('ls', '--host', 'box');
  const { version, pid } = await ask(box, 'hello');
  expect(version).toBe(NEWER);
  expect((await local.json('restart-server', '--host', 'box')).pid).not.toBe(pid);
  hold.release();
  expect((await sending).stdout).toBe('Worked.');
});
