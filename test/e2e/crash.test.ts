import { closeSync, existsSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversationFile } from '../../src/session/claude/files.ts';
import { openFifo } from '../../src/system/fifo.ts';
import { connect } from '../drills/support/server.ts';
import { printed, RELEASE } from '../gate/samples.ts';
import { reply, splitWork } from '../support/hosted.ts';
import { agents, bash, createWorld, Hold, isAlive, tool, until, workflow } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';

const ASKS = ['--permission-mode', 'default'];

async function stateOf(world, session) {
  await world.cli('ls');
  return (await connect(world)).request('state', { session });
}

const show = async (world, name) => (await world.cli('show', name)).stdout;
const count = (text, part) => text.split(part).length - 1;
const timesRead = (world, text) => world.model.requests.filter(({ latest }) => latest.includes(text)).length;
const folderOf = (world, { info }) => join(world.state, 'journals', info.id, 'process');

test('a stream, a prompt and a workflow outlive three kills, and the open UI carries on', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const holds = [new Hold(), new Hold(), new Hold()];
  const agentHold = new Hold();
  world.model.on('Stream it', [{ text: ['One, ', holds[0], 'two, ', holds[1], 'three, ', holds[2], 'four.'] }]);
  world.model.on('Touch it', [{ tools: [bash('echo once >> touched')] }, 'Touched.']);
  const phases = { Scan: agents(3), Judge: [{ label: 'judge', steps: [{ hold: agentHold, text: 'Fine.' }] }] };
  world.model.on('Run it', [{ tools: [workflow(world.model, { name: 'audit', phases })] }, 'Launched.', 'It is done.']);
  const prompts = { streams: 'Stream it', asks: 'Touch it', runs: 'Run it' };
  for (const [name, prompt] of Object.entries(prompts)) await world.cli('new', '--name', name, ...ASKS, prompt);
  const terminal = world.open(['attach', 'asks']);
  await terminal.waitFor('Run this command?');
  await agentHold.reached;
  const states = () => Promise.all(Object.keys(prompts).map((name) => stateOf(world, name)));
  const before = await states();

  for (const hold of holds) {
    await hold.reached;
    const server = world.serverPid();
    await world.killServer();
    hold.release();
    await until(() => ![server, undefined].includes(world.serverPid()));
    expect((await stateOf(world, 'asks')).questions).toEqual(before[1].questions);
  }
  agentHold.release();
  await terminal.waitForGone(/reconnect/i);
  await terminal.answer('tab', 'y');
  await terminal.waitFor('Touched.');
  for (const name of Object.keys(prompts)) await world.cli('wait', name);

  expect((await states()).map(({ process }) => process)).toEqual(before.map(({ process }) => process));
  expect(count(await show(world, 'streams'), 'One, two, three, four.')).toBe(1);
  expect(readFileSync(join(world.project, 'touched'), 'utf8')).toBe('once\n');
  expect((await world.json('runs')).map(({ status }) => status)).toEqual(['completed']);
  expect(await show(world, 'runs')).toContain('It is done.');
  expect(loggedProblems(world.state)).toBe('');
});

test('with no server nothing is approved, and queued messages and a held one then go once, in order', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Begin', [{ hold, tools: [bash('touch approved')] }, 'Begun.']);
  await world.cli('new', '--name', 'main', ...ASKS, 'Begin');
  await hold.reached;
  await world.cli('send', 'main', 'Typed meanwhile');
  const id = crypto.randomUUID();
  await (await connect(world)).request('send', { session: 'main', id, text: 'A turn of its own', needsOwnTurn: true });
  world.model.on('A turn of its own', ['Its own reply.']);
  await world.killServer();
  hold.release();

  await world.waitForStatus('main', 'waiting');
  expect(existsSync(join(world.project, 'approved'))).toBe(false);
  await world.cli('answer', 'main', 'deny');
  const own = await (await connect(world)).request('reply', { session: 'main', id });
  expect(own).toEqual({ outcome: 'finished', text: 'Its own reply.' });
  expect([timesRead(world, 'Typed meanwhile'), timesRead(world, 'A turn of its own')]).toEqual([1, 1]);
  expect(existsSync(join(world.project, 'approved'))).toBe(false);
});

test('a gate that is printed with no server is drawn by the next, and outlives another kill', async () => {
  const world = await createWorld({
    files: { 'gate.txt': printed(RELEASE) },
    settings: { permissions: { allow: ['Bash'] } },
  });
  const beforeCall = new Hold();
  world.model.on('Print it', [{ hold: beforeCall, tools: [bash('cat gate.txt; touch printed')] }, 'Pick one.']);
  await world.cli('new', '--name', 'main', 'Print it');
  await beforeCall.reached;
  await world.killServer();
  beforeCall.release();
  await until(() => existsSync(join(world.project, 'printed')));
  await world.waitForStatus('main', 'waiting');
  expect(world.model.requests.at(-1).latest).not.toContain('=== GATE');
  await world.killServer();
  const [question] = (await world.session('main')).questions;
  expect(question.kind).toBe('gate');
});

test('a round goes on over kills, and gives its one report', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Report from your sub-threads', ['Carrying on.']);
  await splitWork(world, [{ hold, text: 'The guide is written.' }]);
  for (const name of ['api', 'docs']) {
    await expect.poll(async () => JSON.stringify((await world.session('lead')).questions)).toContain(`to ${name}`);
    await world.killServer();
    await world.cli('answer', 'lead', 'allow');
  }
  await hold.reached;
  await world.killServer();
  expect((await world.session('lead')).status).toBe('working');
  await world.killServer();
  hold.release();
  await world.cli('wait', 'lead');

  const { latest } = await world.waitForRequest('Report from your sub-threads');
  expect(latest).toMatch(/The endpoint is in\..*The guide is written\./s);
  expect(['Add the endpoint', 'Write the guide'].map((text) => timesRead(world, `\n${text}`))).toEqual([1, 1]);
  expect(timesRead(world, 'Report from your sub-threads')).toBe(1);
  expect(await show(world, 'lead')).not.toContain('delivered-');
});

test('a long message that was half written arrives whole', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Hello');
  const { process: claude } = await stateOf(world, 'main');
  process.kill(claude.pid, 'SIGSTOP');
  await world.cli('send', 'main', '-', { input: `The start ${'word '.repeat(40_000)}and the end` });
  await world.killServer();
  await world.cli('ls');
  process.kill(claude.pid, 'SIGCONT');
  await world.cli('wait', 'main');
  expect([timesRead(world, 'and the end'), isAlive(claude.pid)]).toEqual([1, true]);
});

test('output that was read and never stored comes back from the conversation, and half a line harms nothing', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Read'] } } });
  const [first, second] = [new Hold(), new Hold()];
  world.model.on('Look', [
    { hold: first, text: 'Reading it.', tools: [tool('Read', { file_path: join(world.project, 'a.txt') })] },
    { hold: second, text: 'It says hello.' },
  ]);
  await world.cli('new', '--name', 'main', 'Look');
  await first.reached;
  const state = await stateOf(world, 'main');
  await world.killServer();
  first.release();
  await second.reached;
  const saved = () => readFileSync(conversationFile(world.env, state.info.conversation), 'utf8');
  await expect.poll(saved).toContain('tool_result');
  // Reads as the dead server might have: all of it, and then the start of what comes next.
  const output = openFifo(join(folderOf(world, state), 'stdout'), 'read');
  readSync(output, Buffer.alloc(65_536));
  second.release();
  await until(() => Promise.try(() => readSync(output, Buffer.alloc(40))).catch(() => 0));
  closeSync(output);

  await world.cli('wait', 'main');
  const { items } = await stateOf(world, 'main');
  expect(items.map((item) => item.text ?? item.result?.outcome ?? item.message.text)).toEqual([
    'Look',
    'Reading it.',
    'done',
    'It says hello.',
  ]);
});

test('the pipes are private, the exit of an adopted process is seen, and its folder then goes', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Hello');
  const state = await stateOf(world, 'main');
  const folder = folderOf(world, state);
  for (const name of ['', ...readdirSync(folder)]) expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);
  await world.killServer();
  expect(await reply(world, 'main', 'Still there?')).toBe('Noted.');
  expect(await show(world, 'main')).not.toContain('Another Claude Code');
  process.kill(state.process.pid, 'SIGKILL');
  expect((await world.waitForStatus('main', 'failed')).failure).toContain('Claude Code has ended.');
  await until(() => !existsSync(folder));
  expect(await reply(world, 'main', 'Again')).toBe('Noted.');
});

test('an adopted process still can’t answer its own questions', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash(env:*)'] } } });
  world.model.on('Try it', [{ tools: [bash('env -u MULLION_SESSION mullion close main')] }, 'Tried.']);
  await world.cli('new', '--name', 'main', '--permission-mode', 'acceptEdits', '--', '--allowedTools', 'Bash');
  await reply(world, 'main', 'Hello');
  await world.killServer();
  expect(await reply(world, 'main', 'Try it')).toBe('Tried.');
  expect(world.model.requests.at(-1).latest).toContain('only the commands that read work');
});

test('after a crash, a ! command asks before it runs with another endpoint', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main', 'Hello', { env: { DATABASE_URL: 'staging' } });
  await world.cli('wait', 'main');
  await world.killServer();
  const terminal = world.open(['attach', 'main'], { env: { DATABASE_URL: 'production' } });
  await terminal.waitFor('Noted.');
  const command = '!echo "$DATABASE_URL" >> used';
  await terminal.submit(command);
  await terminal.waitFor('DATABASE_URL has changed');
  await world.cli('answer', 'main', 'no');
  await terminal.waitFor('Nothing was started');
  expect(existsSync(join(world.project, 'used'))).toBe(false);

  await world.cli('ls', { env: { DATABASE_URL: 'staging' } });
  await (await connect(world)).request('runShell', { session: 'main', command: command.slice(1) });
  expect(readFileSync(join(world.project, 'used'), 'utf8')).toBe('staging\n');
});

test('an error that comes while there is no server is stored without the session’s credentials', async () => {
  const world = await createWorld();
  const [hold, secret] = [new Hold(), 'a-value-for-one-session'];
  world.model.on('Fail', [{ hold, error: { status: 400, message: `Bad token ${secret}` } }]);
  await world.cli('new', '--name', 'main', 'Fail', { env: { DEPLOY_TOKEN: secret } });
  await hold.reached;
  const { info } = await stateOf(world, 'main');
  await world.killServer();
  hold.release();

  await world.waitForStatus('main', 'failed');
  const journal = readFileSync(join(world.state, 'journals', info.id, '000000.jsonl'), 'utf8');
  expect(journal).toContain('Bad token [DEPLOY_TOKEN]');
  expect(journal).not.toContain(secret);
});

test('a hook whose request was lost does not hold the turn up, and another session’s prompt stays as it is', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash(echo:*)'] } } });
  const hold = new Hold();
  world.model.on('Echo it', [{ hold, tools: [bash('echo hi')] }, 'Echoed.']);
  world.model.on('Touch it', [{ tools: [bash('touch it')] }, 'Touched.']);
  await world.cli('new', '--name', 'asks', ...ASKS, 'Touch it');
  const { questions } = await world.waitForStatus('asks', 'waiting');
  await world.cli('new', '--name', 'main', 'Echo it');
  await hold.reached;
  const state = await stateOf(world, 'main');
  await world.killServer();
  hold.release();
  const [output, buffer] = [openFifo(join(folderOf(world, state), 'stdout'), 'read'), Buffer.alloc(65_536)];
  const read = () => buffer.toString('utf8', 0, readSync(output, buffer)).includes('hook_callback');
  await until(() => Promise.try(read).catch(() => false));
  closeSync(output);

  await world.cli('wait', 'main', '--timeout', '45');
  expect(await show(world, 'main')).toMatch(/echo hi.*Echoed\./s);
  expect((await world.session('asks')).questions).toEqual(questions);
  await world.cli('answer', 'asks', 'allow');
  await world.cli('wait', 'asks');
  expect(await show(world, 'asks')).toContain('Touched.');
});
