import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversationFile } from '../../src/session/claude/files.ts';
import { withChecksum } from '../../src/store/files.ts';
import { bash, createWorld, familyOf, isAlive, survivorsOf, until } from '../support/index.ts';
import { kill } from '../support/processes.ts';
import { connect, endServer } from './support/server.ts';

test('a first message that Claude Code takes after the server has died is sent once, and approves nothing', async () => {
  const world = await createWorld();
  world.model.on('First', [{ tools: [bash('touch approved')] }, 'Refused.']);
  const { id } = await world.json('new', '--name', 'main', '--permission-mode', 'default');
  const client = await connect(world);
  await client.request('listCommands', { session: 'main' });
  const { pid } = (await client.request('state', { session: 'main' })).process;
  // A process whose settings are not checked yet gets no message.
  await until(() => existsSync(join(world.state, 'journals', id, 'process', 'checked')));
  kill(pid, 'SIGSTOP');
  await world.cli('send', 'main', 'First');
  // The server may acknowledge a message before it passes that on, but does both before its next request.
  await client.request('ping', {});
  await world.killServer();
  kill(pid, 'SIGCONT');

  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'deny');
  await world.cli('wait', 'main');
  expect(existsSync(join(world.project, 'approved'))).toBe(false);
  expect(world.model.requests.filter(({ latest }) => latest.includes('First'))).toHaveLength(1);
  expect((await world.cli('show', 'main')).stdout).toMatch(/^❯ First\n(?!.*❯ First).*touch approved.*Refused/s);
  expect(isAlive(pid)).toBe(true);
});

test('what a killed Claude Code left running, or a server can’t adopt, is ended, and never a process that took an id', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  world.model.on('Work', [{ tools: [bash('trap "" TERM; tail -f /dev/null')] }]);
  const { id } = await world.json('new', '--name', 'main');
  const startWork = async () => {
    await world.cli('send', 'main', 'Work');
    const isCommand = ({ command }) => command === 'tail -f /dev/null';
    await until(() => familyOf([world.serverPid()]).some(isCommand));
    const state = await (await connect(world)).request('state', { session: id });
    return { state, family: world.adopt(state.process.pid) };
  };

  const first = await startWork();
  kill(first.state.process.pid);
  await until(() => survivorsOf(first.family).length === 0);

  const { state, family } = await startWork();
  await world.killServer();
  // As if the id had since gone to another process, with a start time of its own.
  const bystander = world.run('sleep', ['900'], { reject: false });
  const process = { ...state.process, pid: bystander.pid };
  const event = { type: 'process-started', process, seq: state.seq + 100, at: Date.now() };
  appendFileSync(join(world.state, 'journals', id, '000000.jsonl'), withChecksum(event));
  expect(await world.session('main')).toMatchObject({ status: 'failed' });
  expect(survivorsOf(family)).toEqual([]);
  expect(isAlive(bystander.pid)).toBe(true);
});

test('a conversation that Claude Code began but saved no message of starts afresh, once the user agrees', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'First', '--wait');
  const { info } = await (await connect(world)).request('find', { name: 'main' });
  await endServer(world);
  const path = conversationFile(world.env, info.conversation);
  const whole = readFileSync(path, 'utf8');
  writeFileSync(path, whole.slice(0, whole.indexOf('"parentUuid"') + 100));
  expect(await world.tryCli('send', 'main', 'Second', '--wait')).toMatchObject({ exitCode: 3 });
  await world.cli('answer', 'main', 'yes');
  expect((await world.waitForRequest('Second')).turns.map(({ role }) => role)).not.toContain('assistant');
});

test('a session whose server died while closing it is recovered when it is reopened', async () => {
  const world = await createWorld();
  world.model.on('Ask', [{ tools: [bash('touch approved')] }]);
  const { id } = await world.json('new', '--name', 'main', '--permission-mode', 'default', 'Ask');
  await world.waitForStatus('main', 'waiting');
  await world.killServer();
  const closing = { type: 'configured', patch: { closed: true }, seq: 100, at: Date.now() };
  appendFileSync(join(world.state, 'journals', id, '000000.jsonl'), withChecksum(closing));
  expect(await world.json('ls')).toEqual([]);
  // As after any close, its work is over and is not offered to be continued.
  expect(await (await connect(world)).request('reopen', { id })).toMatchObject({ status: 'idle', questions: [] });
  expect((await world.cli('show', 'main')).stdout).toMatch(/touch approved.*stopped/s);
});
