import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NEWEST_TESTED } from '../../src/cli/commands/doctor-checks.ts';
import { printed, RELEASE } from '../gate/samples.ts';
import { bash, createWorld, Hold, until } from '../support/index.ts';
import { loggedProblems } from '../support/log.ts';
import { familyOf, isAlive, survivorsOf } from '../support/processes.ts';

const refusal = (text) => ({ exitCode: 1, stdout: '', stderr: expect.stringContaining(text) });

test('a script tells finished, failed, waiting and timed out apart, and reads only its own reply', async () => {
  const world = await createWorld({ config: { defaults: { permissionMode: 'default', model: 'haiku' } } });
  const hold = new Hold();
  world.model.on('Slow', [{ text: ['One', hold, ' done.'] }]);
  world.model.on('Quick', ['Two \x1b]0;title\x07done.']);
  world.model.on('Build', [{ tools: [bash('touch built; seq 5000')] }, 'Built.']);
  world.model.on('Break', [{ error: { status: 400, message: 'No such luck' } }]);
  const { stdout: id } = await world.cli('new', '--name', 'api');
  expect(await world.json('ls')).toMatchObject([{ id, name: 'api', status: 'idle', thread: null, model: 'haiku' }]);

  expect(await world.tryCli('send', 'api', 'Slow', '--wait', '--timeout', '0.2')).toMatchObject({ exitCode: 4 });
  await hold.reached;
  expect(await world.tryCli('wait', 'api', '--timeout', '0')).toMatchObject({ exitCode: 4 });
  const second = world.cli('send', id, 'Quick', '--wait');
  await expect.poll(async () => (await world.json('show', 'api')).queue).toHaveLength(1);
  hold.release();
  expect((await second).stdout).toBe('Two ␛]0;title␇done.');

  const asked = { exitCode: 3, stderr: expect.stringContaining('api wants to run touch built') };
  expect(await world.tryCli('send', 'api', 'Build', '--wait')).toMatchObject(asked);
  expect(await world.tryCli('wait', 'api')).toMatchObject(asked);
  expect((await world.cli('show', 'api')).stdout).toMatch(/❯ Slow\n\nOne done\.[\s\S]*\n! .*\n +touch built/);
  expect((await world.cli('ls')).stdout).toMatch(/\napi +waiting +~\/shop +\w+ +wants to run touch built/);
  expect(await world.tryCli('answer', 'api', 'allow', '--question', 'other')).toMatchObject(refusal('not asking'));
  await world.cli('answer', 'api', 'allow');
  await world.cli('wait', 'api');
  expect((await world.cli('show', 'api')).stdout).toMatch(/ 5000\n\nBuilt\.$/);

  const failed = { exitCode: 2, stdout: '', stderr: expect.stringContaining('No such luck') };
  expect(await world.tryCli('send', 'api', 'Break', '--wait')).toMatchObject(failed);
  expect(await world.tryCli('wait', 'api')).toMatchObject(failed);

  const family = familyOf([world.serverPid()]);
  expect(family.length).toBeGreaterThan(1);
  await world.cli('kill-server');
  expect(survivorsOf(family)).toEqual([]);
});

test('a reply that ends in a gate is printed, with its question as the reason', async () => {
  const world = await createWorld({
    files: { 'gate.txt': printed(RELEASE) },
    settings: { permissions: { allow: ['Bash'] } },
  });
  world.model.on('Release', [{ tools: [bash('cat gate.txt')] }, 'Your call.']);
  await world.cli('new', '--name', 'api');
  expect(await world.tryCli('send', 'api', 'Release', '--wait')).toMatchObject({
    exitCode: 3,
    stdout: 'Your call.',
    stderr: `api asks: ${RELEASE.question}\nRead it with mullion show, and reply with mullion answer.`,
  });
});

test('a wait ends when its session is stopped or closed, or its server is ended', async () => {
  const world = await createWorld();
  const endings = [
    [() => world.cli('stop', 'api'), 2, 'api was stopped before it had replied.'],
    [() => world.cli('close', 'api'), 2, 'api was closed before it had replied.'],
    [() => world.reboot(), 2, 'api failed: The server stopped'],
    [() => world.cli('kill-server'), 2, 'api failed: The server stopped'],
  ];
  for (const [index, [end, exitCode, reason]] of endings.entries()) {
    const hold = new Hold();
    world.model.on(`Job ${index}`, [{ text: ['Started', hold] }]);
    if (!(await world.session('api'))) await world.cli('new', '--name', 'api');
    const waiting = world.tryCli('send', 'api', `Job ${index}`, '--wait');
    await hold.reached;
    await end();
    expect(await waiting).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(reason) });
  }
});

test('text stays text, however much it looks like a number, an option or a command', async () => {
  const world = await createWorld({ files: { 'secret.txt': 'swordfish' } });
  await world.cli('new', '--name', '007', '0x10', '--', '--append-system-prompt', 'Be brief, 1e3.');
  expect((await world.waitForRequest('0x10')).system).toContain('Be brief, 1e3.');
  const texts = ['1.50', '-5', '- one\n- two', '--help me', 'help', 'true', '"quoted"', 'a=b.c'];
  for (const text of texts) await world.cli('send', '007', '--wait', text);
  await world.cli('send', '007', '--wait', '--', '--version');
  await world.cli('send', '007', '-', '--wait', { input: '/clear @secret.txt' });

  const { items } = await world.json('show', '007');
  const sent = items.flatMap(({ message }) => message?.text ?? []);
  expect(sent).toEqual(['0x10', ...texts, '--version', '/clear @secret.txt']);
  expect(world.model.requests.at(-1).text).not.toContain('swordfish');
});

test('a mistake gets a clear error, and starts no server', async () => {
  const world = await createWorld();
  for (const [args, message] of [
    [['lss'], '"lss" is neither a command nor a folder'],
    [['sned', 'api', 'hello'], '"sned" is neither a command nor a folder'],
    [['ls', '--jsno'], 'Unknown argument: jsno'],
    [['ls', '--host', ''], 'The host is empty'],
    [['ls', '--no-host'], '--no-host is not an option'],
    [['send', 'api'], 'the command got 1, and needs 2'],
    [['send', 'api', ' '], 'The message is empty.'],
    [['wait', 'api', '--timeout', 'soon'], '--timeout expected a number of seconds'],
    [['new', '--permission-mode', 'yolo'], '"acceptEdits"'],
    [['new', '--name', 'a', '--name', 'b'], 'The name is given more than once'],
    [['new', '--', 'hello'], 'goes to Claude Code as options'],
    [[], 'The UI needs a terminal'],
  ])
    expect(await world.tryCli(...args)).toMatchObject(refusal(message));
  expect((await world.cli('help', 'send')).stdout).toContain('mullion send <session>');
  const inDeletedFolder = world.run('sh', ['-c', 'mkdir gone && cd gone && rmdir ../gone && mullion ls'], {
    reject: false,
  });
  expect(await inDeletedFolder).toMatchObject(refusal('The current folder has been deleted.'));
  for (const args of [[], ['attach'], ['kill-server'], ['bridge']])
    expect(await world.tryCli(...args, { env: { MULLION_SESSION: 'id' } })).toMatchObject(refusal('from inside'));
  expect(world.serverPid()).toBeUndefined();
});

test('twenty commands racing over a stale socket, in a very long home, get one private server', async () => {
  const world = await createWorld();
  const state = join(world.root, 'long'.repeat(50), 'state');
  const env = { MULLION_HOME: state, API_TOKEN: 'hunter2' };
  await world.run('sh', ['-c', 'umask 0 && mullion ls'], { env });
  const first = world.serverPid(state);
  process.kill(first, 'SIGKILL');
  await until(() => !isAlive(first));

  const racers = Array.from({ length: 20 }, (_, index) => world.cli('new', '--name', `s${index}`, { env }));
  await Promise.all(racers);
  expect(JSON.parse((await world.cli('ls', '--json', { env })).stdout)).toHaveLength(20);
  const modes = ['', 'server.log', 'server.sock'].map((name) => statSync(join(state, name)).mode & 0o777);
  expect(modes).toEqual([0o700, 0o600, 0o600]);
  expect(loggedProblems(state)).toBe('');
});

test('bash completes commands, options and sessions', async () => {
  const world = await createWorld({ config: { hosts: ['box'] } });
  const complete = async (...words) => {
    const script = `script=$(mullion completion) || exit; eval "$script"; COMP_WORDS=(mullion "$@"); COMP_CWORD=$#
      _mullion_yargs_completions; echo "\${COMPREPLY[@]}"`;
    return (await world.run('bash', ['-c', script, '-', ...words])).stdout;
  };
  expect(await complete('show', 'a')).toBe('');
  expect(world.serverPid()).toBeUndefined();

  await world.cli('new', '--name', 'api');
  const { stdout: odd } = await world.cli('new', '--name', '$(touch made)');
  expect(await complete('')).toMatch(/^attach new /);
  expect(await complete('sh')).toBe('show');
  expect(await complete('new', '--wo')).toBe('--worktree');
  expect(await complete('ls', '--host', '')).toBe('box');
  expect(await complete('send', 'ap')).toBe('api');
  expect(await complete('wait', 'api', '')).toBe(`api ${odd}`);
  expect(await complete('new', '--under', 'ap')).toBe('api');
});

test('doctor passes a sound setup, and says what is wrong with another', async () => {
  const world = await createWorld();
  const findings = await world.json('doctor');
  expect(findings.filter(({ status }) => status !== 'ok')).toEqual([]);
  expect(world.serverPid()).toBeUndefined();

  world.write({
    old: '#!/bin/sh\necho "2.1.99 (Claude Code)"; test "$1" = --version',
    '../../state/config.json': '{"mose":1}',
    '../../state/state.json': '{"version":99}',
  });
  const { exitCode, stdout } = await world.tryCli('doctor', { env: { MULLION_CLAUDE: join(world.project, 'old') } });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✕ Claude Code +2\.1\.99.*\n +Older than the tested range, 2\.1\.282 to/);
  expect(stdout).toMatch(/✕ Login +Not logged in/);
  expect(stdout).toMatch(/✕ Store .*from a newer Mullion/);
  expect(stdout).toMatch(/✕ Config .*mose: unknown key/);
});

test("doctor's newest tested Claude Code is the one that the SDK ships", () => {
  const sdk = new URL('../../node_modules/@anthropic-ai/claude-agent-sdk/package.json', import.meta.url);
  expect(NEWEST_TESTED).toBe(JSON.parse(readFileSync(sdk, 'utf8')).claudeCodeVersion);
});
