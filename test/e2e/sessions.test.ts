import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { conversationFile } from '../../src/session/claude/files.ts';
import { claudesOf, reply } from '../support/hosted.ts';
import { bash, createWorld, familyOf, Hold, survivorsOf, tool, until, workflow } from '../support/index.ts';
import { kill } from '../support/processes.ts';

const NOISY_CLAUDE = fileURLToPath(new URL('../fixtures/programs/noisy-claude.js', import.meta.url));
const ALLOW_BASH = { permissions: { allow: ['Bash'] } };

const hook = (command) => [{ hooks: [{ type: 'command', command }] }];
const pathsUnder = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

test("a session is claude in that folder, with its maker's environment, which the private store never holds", async () => {
  const world = await createWorld({
    settings: { ...ALLOW_BASH, env: { FROM_USER: 'user' } },
    files: {
      'CLAUDE.md': 'Always spell colour with a u.',
      '.claude/settings.json': JSON.stringify({ env: { FROM_PROJECT: 'project' } }),
      '.claude/settings.local.json': JSON.stringify({ env: { FROM_LOCAL: 'local' } }),
    },
  });
  const look = 'echo "$FROM_USER $FROM_PROJECT $FROM_LOCAL [$WHO] [$SERVER_ONLY] $(umask)"; printf %20000s end';
  world.model.on('Look', [{ tools: [bash(look)] }, 'Seen.']);
  const lookAs = async (WHO) => {
    await reply(world, 'main', 'Look', { env: { WHO, TOKEN: 'a-secret-token' } });
    return world.model.requests.at(-1);
  };
  await world.run('sh', ['-c', 'umask 000; mullion ls'], { env: { WHO: 'server', SERVER_ONLY: 'leaked' } });
  await world.run('sh', ['-c', 'umask 002; mullion new --name main'], {
    env: { WHO: 'maker', TOKEN: 'a-secret-token', CLAUDECODE: '1' },
  });

  const request = await lookAs('sender');
  expect(request.latest.slice(0, 100)).toContain('user project local [maker] [] 0002');
  expect(request.system.length).toBeGreaterThan(3000);
  expect(request.text).toContain('Always spell colour with a u.');
  for (const path of pathsUnder(world.state)) {
    expect(statSync(path).mode & 0o077, path).toBe(0);
    if (statSync(path).isFile()) expect(readFileSync(path, 'utf8'), path).not.toContain('a-secret-token');
  }

  for (const { pid } of claudesOf(world)) kill(pid);
  await world.waitForStatus('main', 'failed');
  expect((await lookAs('sender')).latest).toContain('[maker]');

  await world.cli('kill-server');
  await world.cli('ls', { env: { WHO: 'server' } });
  expect((await lookAs('waker')).latest).toContain('[waker]');
});

test('a missing binary, an early exit and a missing login each say what to do, and a message tries again', async () => {
  const world = await createWorld();
  writeFiles(world.root, { broken: '#!/bin/sh\necho "error: libfoo is missing" >&2\nexit 3\n' });
  await world.cli('new', '--name', 'absent', { env: { MULLION_CLAUDE: '/no/such/claude' } });
  await world.cli('new', '--name', 'broken', 'Hello', { env: { MULLION_CLAUDE: join(world.root, 'broken') } });
  await world.cli('new', '--name', 'nobody', 'Hello', { env: { ANTHROPIC_API_KEY: undefined } });
  const terminal = world.open(['attach', 'absent', 'broken', 'nobody'], { cols: 240, rows: 40 });
  for (const text of ['MULLION_CLAUDE is /no/such/claude', 'exited with code 3', 'libfoo is missing', 'Not logged in'])
    await terminal.waitFor(text);
  const statuses = async () => (await world.json('ls')).map(({ status }) => status);
  await expect.poll(statuses).toEqual(['failed', 'failed', 'failed']);

  for (const name of ['absent', 'broken']) expect(await reply(world, name, 'Again')).toBe('Noted.');
});

test('the next message resumes a session whose process died: in a workflow, and after /clear', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const hold = new Hold();
  const run = workflow(world.model, { name: 'scan', phases: { Scan: [{ label: 'slow', steps: [{ hold }] }] } });
  world.model.on('Remember apples', [{ tools: [run] }, 'Launched.']).on('What now', ['Carrying on.']);
  const killClaude = async () => {
    for (const { pid } of claudesOf(world)) kill(pid);
    await world.waitForStatus('main', 'failed');
  };
  // Claude Code writes its file a little after it speaks.
  const saved = async () =>
    readFileSync(conversationFile(world.env, (await world.session('main')).conversation), 'utf8');
  await world.cli('new', '--name', 'main', 'Remember apples');
  await hold.reached;
  await expect.poll(saved).toContain('Launched.');
  await killClaude();
  expect(await reply(world, 'main', 'What now')).toBe('Carrying on.');
  expect(world.model.requests.at(-1).text).toContain('Remember apples');

  await reply(world, 'main', '/clear');
  await killClaude();
  await reply(world, 'main', 'Remember pears');
  await expect.poll(saved).toMatch(/Remember pears.*Noted\./s);
  await killClaude();
  await reply(world, 'main', 'What now');
  expect(world.model.requests.at(-1).text).toContain('Remember pears');
  expect(world.model.requests.at(-1).text).not.toContain('apples');
});

test('lines that are unknown, huge or not JSON harm nothing', async () => {
  const world = await createWorld();
  world.model.on('Speak', ['one\u2028two']);
  const env = { MULLION_CLAUDE: NOISY_CLAUDE, REAL_CLAUDE: world.env.MULLION_CLAUDE };
  await world.cli('new', '--name', 'main', { env });
  expect(await reply(world, 'main', 'Speak')).toBe('one\u2028two');
  expect(await reply(world, 'main', 'And again')).toBe('Noted.');
  expect((await world.cli('show', 'main')).stdout).not.toContain('Error');
});

test('closing a session or the server leaves no process, even one in the background or under nohup', async () => {
  const world = await createWorld({ settings: ALLOW_BASH });
  const record = (name) => `sh -c 'echo $$ > ${name}.pid; exec sleep 600'`;
  const pidIn = (name) => {
    const path = join(world.project, `${name}.pid`);
    return until(() => existsSync(path) && Number(readFileSync(path, 'utf8')));
  };
  for (const [name, ...ending] of [
    ['one', 'close', 'one'],
    ['two', 'kill-server'],
  ]) {
    world.model.on(`Start ${name}`, [
      { tools: [tool('Bash', { command: record(`${name}-background`), run_in_background: true })] },
      { tools: [bash(`nohup ${record(`${name}-nohup`)} >/dev/null 2>&1 &`)] },
      { tools: [bash(record(`${name}-running`))] },
    ]);
    await world.cli('new', '--name', name, `Start ${name}`);
    const pids = await Promise.all(['background', 'nohup', 'running'].map((kind) => pidIn(`${name}-${kind}`)));
    for (const pid of pids) world.adopt(pid);
    const family = familyOf([...pids, ...claudesOf(world).map(({ pid }) => pid)]);
    await world.cli(...ending);
    expect(survivorsOf(family)).toEqual([]);
  }
});

test("nothing of a folder's runs until it is trusted, and then its hooks do", async () => {
  const world = await createWorld();
  const settings = {
    hooks: { SessionStart: hook('touch ran') },
    statusLine: { type: 'command', command: 'touch ran' },
    permissions: { allow: ['Bash(touch allowed)'], defaultMode: 'default' },
  };
  const clone = world.repository('shop/vendor', { '.claude/settings.json': JSON.stringify(settings) });
  const refused = await world.tryCli('new', { cwd: clone });
  expect(refused).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--trust') });
  expect(await world.json('ls')).toEqual([]);

  const terminal = world.open([clone]);
  await terminal.waitFor('Trust this folder?');
  await terminal.answer('tab', 'n');
  await terminal.waitFor('is not trusted');
  await terminal.waitForGone('Trust this folder?');
  world.model.on('Touch it', [{ tools: [bash('touch allowed')] }, 'Touched.']);
  await terminal.submit('Touch it');
  await terminal.waitFor('Trust this folder?');
  expect(claudesOf(world)).toEqual([]);
  expect(existsSync(join(clone, 'ran'))).toBe(false);

  await terminal.answer('tab', 'y');
  await terminal.waitFor('Run this command?');
  await terminal.waitFor('Claude Code ignores the permissions');
  expect(existsSync(join(clone, 'ran'))).toBe(true);
});

test('from inside a session only the commands that read work, with or without its variable', async () => {
  const world = await createWorld({ settings: ALLOW_BASH });
  const commands = [
    'mullion ls',
    'mullion send other Hi',
    'env -u MULLION_SESSION mullion close other',
    'mullion kill-server',
  ];
  const script = commands.map((command) => `${command} >/dev/null; echo "exit $?"`).join('\n');
  world.model.on('Try', [{ tools: [bash(script)] }, 'Tried.']);
  await world.cli('new', '--name', 'other');
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Try');
  const { latest } = world.model.requests.at(-1);
  expect(latest.match(/exit \d/g)).toEqual(['exit 0', 'exit 1', 'exit 1', 'exit 1']);
  expect(latest).toContain('only the commands that read work');
  expect(await world.json('ls')).toHaveLength(2);
});

test('control codes from a model, a tool, a file or a name reach no terminal', async () => {
  const codes = '\x1b]0;OWNED\x07\x1b[41m\x9b42m\x1b]52;c;T1dORUQ=\x07';
  const world = await createWorld({ files: { 'odd.txt': `before${codes}after\n`, [`dir${codes}/a`]: '' } });
  const tools = [
    bash('cat ../odd.txt'),
    tool('Write', { file_path: join(world.project, `new${codes}`), content: codes }),
  ];
  world.model.on('Go', [
    { thinking: codes, text: `Said ${codes}`, tools: [tools[0]] },
    { tools: [tools[1]] },
    `End ${codes}`,
  ]);
  const name = `name${codes}`;
  const { stdout: id } = await world.cli(
    'new',
    '--name',
    name,
    '--cwd',
    `dir${codes}`,
    '--permission-mode',
    'default',
    '--',
    '--add-dir',
    world.project,
  );
  const terminal = world.open(['attach', id], { cols: 140, rows: 40 });
  const outputs = [await world.tryCli('send', id, '--wait', `Go ${codes}`)];
  await terminal.waitFor('Write this file?');
  for (const args of [
    ['ls'],
    ['ls', '--json'],
    ['show', id],
    ['show', id, '--json'],
    ['show', `no${codes}`],
    ['answer', id, 'deny'],
  ])
    outputs.push(await world.tryCli(...args));
  await terminal.waitFor('End ');

  const printed = outputs.map(({ stdout, stderr }) => stdout + stderr).join('');
  expect(printed).toContain('Said ␛]0;OWNED␇');
  expect(printed).not.toMatch(/[^\P{Cc}\n\t]/u);
  for (const code of ['\x1b]0;OWNED', '\x1b[41m', '\x9b', '\x1b]52']) expect(terminal.raw).not.toContain(code);
});

test('"always" holds from then on, in a folder that only Mullion trusts too, and "no" gives its reason', async () => {
  const world = await createWorld();
  const folder = world.repository('other');
  world.model
    .on('Build', [{ tools: [bash('touch built')] }, 'Built.'])
    .on('Remove', [{ tools: [bash('rm built')] }, 'Left.']);
  await world.cli('new', '--name', 'main', '--cwd', folder, '--trust', '--permission-mode', 'default', 'Build');
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'always');
  await world.cli('wait', 'main');
  await world.cli('kill-server');
  expect(await reply(world, 'main', 'Build')).toBe('Built.');

  expect((await world.tryCli('send', 'main', '--wait', 'Remove')).exitCode).toBe(3);
  await world.cli('answer', 'main', 'no', 'we still need it');
  await world.waitForRequest('we still need it');
  expect(existsSync(join(folder, 'built'))).toBe(true);
});
