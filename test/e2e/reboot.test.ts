import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../drills/support/server.ts';
import { reply, splitWork } from '../support/hosted.ts';
import { bash, createWorld, Hold, isAlive, tool, until, workflow } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';

const ASKS = ['--permission-mode', 'default'];
const GO_ON = 'Continue where you left off';
const WAITS = 'echo ran >> runs; echo before; touch started; until [ -e go ]; do sleep 0.05; done; echo after; exit 3';

const count = (text, part) => text.split(part).length - 1;
const timesRead = (world, text) => world.model.requests.filter(({ latest }) => latest.includes(text)).length;
const read = (world, name) => readFileSync(join(world.project, name), 'utf8');

async function stateOf(world, session) {
  await world.cli('ls');
  return (await connect(world)).request('state', { session });
}

async function startCommand(world) {
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Hello');
  (await connect(world)).request('runShell', { session: 'main', command: WAITS }).catch(() => {});
  await until(() => existsSync(join(world.project, 'started')));
  return stateOf(world, 'main');
}

async function expectOutputOnce(world, output, ending) {
  await world.waitForStatus('main', 'idle');
  await reply(world, 'main', 'What did it say?');
  const sent = JSON.stringify(world.model.requests.at(-1).body.messages);
  expect([count(sent, `<bash-stdout>${output}`), count(sent, ending), read(world, 'runs')]).toEqual([1, 1, 'ran\n']);
}

test('a ! command that ends with no server reaches Claude once, and its files are private and then go', async () => {
  const world = await createWorld();
  const { info, shellProcess } = await startCommand(world);
  const folder = join(world.state, 'journals', info.id, 'shell');
  for (const name of ['', ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);
  await world.killServer();
  await world.write({ go: '' });
  await until(() => !isAlive(shellProcess.leader.pid));
  await expectOutputOnce(world, 'before\\nafter', 'Exit code 3');
  expect([existsSync(folder), loggedProblems(world.state)]).toEqual([false, '']);
});

test('a ! command goes on when the server is replaced, and kill-server ends one after a crash', async () => {
  const world = await createWorld();
  const { shellProcess } = await startCommand(world);
  await world.cli('restart-server');
  expect([(await world.session('main')).status, isAlive(shellProcess.leader.pid)]).toEqual(['working', true]);
  await world.killServer();
  await world.cli('kill-server');
  expect(isAlive(shellProcess.leader.pid)).toBe(false);
  await world.cli('continue', 'main');
  await expectOutputOnce(world, 'before', 'Stopped before it finished');
});

test('an adopted ! command outlives its Claude Code, and still may not write', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Hello');
  const command = WAITS.replace('echo after', 'env -u MULLION_SESSION mullion continue --all');
  (await connect(world)).request('runShell', { session: 'main', command }).catch(() => {});
  await until(() => existsSync(join(world.project, 'started')));
  await world.killServer();
  const { info, process: claude } = await stateOf(world, 'main');
  process.kill(claude.pid, 'SIGKILL');
  await until(() => !existsSync(join(world.state, 'journals', info.id, 'process')));
  await world.killServer();
  expect((await world.session('main')).status).toBe('working');
  await world.write({ go: '' });
  await expectOutputOnce(world, 'before', 'only the commands that read work');
});

test('Esc stops an adopted ! command, which does not come back to the composer', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main']);
  await terminal.waitFor('main');
  await terminal.submit(`!${WAITS}`);
  await until(() => existsSync(join(world.project, 'started')));
  const server = world.serverPid();
  await world.killServer();
  await until(() => ![server, undefined].includes(world.serverPid()));
  await world.cli('send', 'main', 'Ping');
  await terminal.waitFor('Noted.');
  await terminal.press('escape');
  await expectOutputOnce(world, 'before', 'Stopped before it finished');
  await terminal.submit('Typed');
  await world.waitForRequest(/^Typed$/m);
});

test.each([
  ['a reboot', (world) => world.reboot()],
  ['kill-server', (world) => world.cli('kill-server')],
])('after %s, turns, prompts, runs and ! commands wait, and are continued once', async (_, cut) => {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const [turn, agent] = [new Hold(), new Hold()];
  world.model.on('Think hard', [{ hold: turn, text: 'Late.' }]);
  world.model.on('Touch it', [{ tools: [bash('touch approved')] }]);
  const phases = {
    Scan: [{ label: 'scan', steps: ['Scanned.'] }],
    Judge: [{ label: 'judge', steps: [{ hold: agent, text: 'Fine.' }] }],
  };
  world.model.on('Run it', [{ tools: [workflow(world.model, { name: 'audit', phases })] }, 'Launched.']);
  await startCommand(world);
  for (const [name, prompt] of Object.entries({ thinks: 'Think hard', asks: 'Touch it', runs: 'Run it' }))
    await world.cli('new', '--name', name, ...ASKS, prompt);
  await Promise.all([turn.reached, agent.reached, world.waitForStatus('asks', 'waiting')]);
  await expect.poll(async () => (await stateOf(world, 'runs')).turn).toBeUndefined();
  await world.cli('send', 'thinks', 'And then this');
  const agentRequests = world.model.requests.filter(({ latest }) => /scan/.test(latest)).length;
  await cut(world);

  const { length } = world.model.requests;
  expect((await world.json('ls')).map(({ status, cutOff }) => [status, cutOff])).toEqual([
    ['failed', expect.stringContaining('running !echo ran')],
    ['failed', '“Think hard”'],
    ['failed', expect.stringContaining('touch approved')],
    ['failed', 'running audit'],
  ]);
  expect((await world.cli('ls')).stdout).toContain('cut off: running audit');
  for (const name of ['main', 'thinks', 'asks', 'runs']) expect((await stateOf(world, name)).process).toBeUndefined();
  expect(world.model.requests).toHaveLength(length);

  agent.release();
  const input = ({ text }) => JSON.parse(/^\{"scriptPath".*$/m.exec(text)[0]);
  world.model.on('Resume the workflow.', (request) => [{ tools: [tool('Workflow', input(request))] }, 'Resumed.']);
  world.model.on(GO_ON, ({ body }) =>
    JSON.stringify(body.messages).includes('Touch it') ? [{ tools: [bash('touch approved')] }] : ['Going on.'],
  );
  expect((await world.json('continue', '--all')).map(({ outcome }) => outcome)).toEqual(Array(4).fill('continued'));
  expect((await world.cli('continue', '--all')).stdout).toContain('No session is cut off.');
  expect((await world.cli('continue', 'thinks')).stdout).toContain('thinks is not cut off');

  await world.waitForStatus('asks', 'waiting');
  expect(existsSync(join(world.project, 'approved'))).toBe(false);
  await world.cli('wait', 'thinks', 'runs');
  const { items } = await stateOf(world, 'thinks');
  const sent = items.filter(({ delivery }) => delivery === 'sent').map(({ message }) => message.text);
  expect(sent).toEqual(['Think hard', expect.stringContaining(GO_ON), 'And then this']);
  expect((await world.json('runs')).map(({ status }) => status).toSorted()).toEqual(['completed', 'stopped']);
  expect(agentRequests).toBeGreaterThan(0);
  expect(world.model.requests.filter(({ latest }) => /scan/.test(latest))).toHaveLength(agentRequests);
  await expectOutputOnce(world, 'before', 'Stopped before it finished');
});

test('a thread is continued from the inbox, and its one report has the early reply and the late one', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on(GO_ON, ['The guide is written.']);
  await splitWork(world, [{ hold, text: 'Never said.' }]);
  for (const name of ['api', 'docs']) {
    await expect.poll(async () => JSON.stringify((await world.session('lead')).questions)).toContain(`to ${name}`);
    await world.cli('answer', 'lead', 'allow');
  }
  await Promise.all([hold.reached, world.cli('wait', 'api')]);
  await expect.poll(async () => (await stateOf(world, 'lead')).turn).toBeUndefined();
  await world.reboot();

  const terminal = world.open(['attach', 'lead'], { cols: 110, rows: 24 });
  await terminal.waitFor(/lead +cut off/);
  await terminal.press('ctrl+b', 'i');
  await terminal.waitFor('cut off: waiting for its sub-threads');
  await terminal.answer('tab', 'y');
  const { latest } = await world.waitForRequest('Report from your sub-threads');
  expect(latest).toMatch(/The endpoint is in\..*The guide is written\./s);
  await world.cli('wait', 'lead');
  expect([timesRead(world, 'Report from your sub-threads'), timesRead(world, GO_ON)]).toEqual([1, 1]);
});

test('/continue continues the pane’s session, and the command says what is wrong with its arguments', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Think hard', [{ hold, text: 'Late.' }]);
  world.model.on(GO_ON, ['Going on.']);
  await world.cli('new', '--name', 'main', 'Think hard');
  await hold.reached;
  await world.cli('kill-server');
  const mistakes = [
    [[], 'or give --all'],
    [['main', '--all'], 'not both'],
    [['main', 'nobody'], 'no session named nobody'],
  ];
  for (const [args, error] of mistakes)
    expect(await world.tryCli('continue', ...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(error),
    });
  expect((await world.cli('--get-yargs-completions', 'mullion', 'continue', '')).stdout).toContain('main');
  const terminal = world.open(['attach', 'main']);
  await terminal.waitFor('cut this session off');
  await terminal.submit('/continue');
  await terminal.waitFor('Going on.');
});

test('what Claude did with no server is in the transcript after kill-server, and the session is still cut off', async () => {
  const world = await createWorld();
  const [before, after] = [new Hold(), new Hold()];
  const write = tool('Write', { file_path: join(world.project, 'unseen.txt'), content: 'x' });
  world.model.on('Write it', [
    { hold: before, text: 'Writing now.', tools: [write] },
    { hold: after, text: 'Late.' },
  ]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'acceptEdits', 'Write it');
  await before.reached;
  await world.killServer();
  before.release();
  await after.reached;
  await world.cli('kill-server');

  const show = async () => (await world.cli('show', 'main')).stdout;
  await until(async () => (await show()).includes('Write unseen.txt'));
  expect(await world.session('main')).toMatchObject({ status: 'failed', cutOff: '“Write it”' });
  await world.cli('continue', 'main');
  await world.cli('wait', 'main');
  expect([count(await show(), 'Writing now.'), timesRead(world, GO_ON)]).toEqual([1, 1]);
});
