import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { claudesOf, reply } from '../support/hosted.ts';
import { bash, createWorld, tool, workflow } from '../support/index.ts';

const COUNTER = fileURLToPath(new URL('../fixtures/programs/mcp-counter.js', import.meta.url));
const allow = ['Bash', 'EnterWorktree', 'ExitWorktree', 'Workflow', 'Agent', 'mcp__my_counter'];
const files = { 'a.txt': 'hello\n', 'sub/inner.txt': '' };
const COMMIT = 'git add . && git -c user.name=Dev -c user.email=dev@example.com commit -qm Work';

const deferred = (name, input = {}) => [
  { tools: [tool('ToolSearch', { query: `select:${name}` })] },
  { tools: [tool(name, input)] },
];

async function attach(world) {
  const terminal = world.open(['attach', 'main'], { cols: 130, rows: 40 });
  await terminal.waitFor('❯');
  return terminal;
}

test('a shell command is work, and has the umask of the command that made the session', async () => {
  const world = await createWorld();
  await world.cli('ls');
  await world.run('sh', ['-c', 'umask 027; mullion new --name main']);
  const terminal = await attach(world);
  await terminal.submit('!until [ -e go ]; do sleep 0.1; done; echo "mask $(umask)"');
  await world.waitForStatus('main', 'working');
  world.write({ go: '' });
  await terminal.waitFor('mask 0027');
  await world.waitForStatus('main', 'idle');
});

test('the shell, the review, ls and the sidebar follow Claude into a worktree, over a restart, and out', async () => {
  const world = await createWorld({ files, settings: { permissions: { allow } } });
  const worktree = join(world.project, '.claude/worktrees/side');
  const work = { tools: [bash(`seq 3 > fresh.txt && ${COMMIT}`)] };
  world.model.on('Enter', [...deferred('EnterWorktree', { name: 'side' }), work, 'In.']);
  world.model.on('Leave', [...deferred('ExitWorktree', { action: 'keep' }), 'Out.']);
  await world.cli('new', '--name', 'main');
  await reply(world, 'main', 'Enter');
  expect(await world.session('main')).toMatchObject({ cwd: worktree, branch: 'worktree-side' });

  await world.cli('kill-server');
  const terminal = await attach(world);
  await terminal.submit('!echo "in $(basename "$PWD")"');
  await terminal.waitFor('in side');
  await terminal.waitFor(/worktree-side +\+3 −0/);
  terminal.type('@fres');
  await terminal.waitFor(/^[^$]* fresh\.txt *$/m);
  await terminal.press('ctrl+c', 'ctrl+b', 'v');
  await terminal.waitFor(/The change in worktree-side.*fresh\.txt +\+3 −0/s);
  await terminal.press('escape');
  await reply(world, 'main', 'Hello');
  expect(await world.session('main')).toMatchObject({ cwd: worktree });

  await terminal.waitForGone('The change in');
  await terminal.press('ctrl+b', '%');
  await expect.poll(async () => (await world.json('ls')).map(({ cwd }) => cwd)).toEqual([worktree, worktree]);

  await reply(world, 'main', 'Leave');
  expect(await world.session('main')).toMatchObject({ cwd: world.project, branch: null });
  await terminal.waitForGone(/worktree-side +\+3/);
});

test('a checkout shows in every session that shares it, and ! follows Claude’s cd', async () => {
  const world = await createWorld({ files, settings: { permissions: { allow } } });
  world.model.on('Branch', [{ tools: [bash('git checkout -qb topic && cd sub')] }, 'Done.']);
  for (const name of ['main', 'other']) await world.cli('new', '--name', name);
  await reply(world, 'other', 'Hello');
  await reply(world, 'main', 'Branch');
  expect(await world.session('main')).toMatchObject({ cwd: world.project, branch: 'topic' });
  await expect.poll(() => world.session('other')).toMatchObject({ branch: 'topic' });

  const terminal = await attach(world);
  await terminal.submit('!git checkout -qb second; echo "in $(basename "$PWD")"');
  await terminal.waitFor('in sub');
  await terminal.waitFor(/1 main.*\n +second/);

  await world.waitForStatus('main', 'idle');
  rmSync(join(world.project, 'sub'), { recursive: true });
  await terminal.submit('!touch stray');
  await terminal.waitFor('sub is gone, so the command was not run');
  expect(existsSync(join(world.project, 'stray'))).toBe(false);
});

test('a session stays awake for a local MCP server that it called, a SessionEnd hook, or its shell’s folder', async () => {
  const world = await createWorld({ files, config: { sleepAfterMinutes: 0.02 }, settings: { permissions: { allow } } });
  const mcpServers = { 'my.counter': { command: process.execPath, args: [COUNTER] } };
  const hooks = { SessionEnd: [{ hooks: [{ type: 'command', command: 'touch ended' }] }] };
  const count = [...deferred('mcp__my_counter__count'), 'Counted.'];
  const run = workflow(world.model, { name: 'tally', phases: { Count: [{ label: 'one', steps: count }] } });
  world.model.on('Tally here', count);
  const jobs = {
    caller: count,
    subagent: [{ tools: [tool('Agent', { description: 'Count', prompt: 'Tally here' })] }, 'Done.'],
    workflow: [{ tools: [run] }, 'Done.'],
    moved: [{ tools: [bash('cd sub')] }, 'Done.'],
    hooked: ['Done.'],
    // It is the last to fall idle, so by the time that it sleeps the others have had their chance.
    unused: ['Done.'],
  };
  for (const [name, steps] of Object.entries(jobs)) {
    world.model.on(`Start ${name}`, steps);
    const flags =
      name === 'hooked' ? ['--settings', JSON.stringify({ hooks })] : ['--mcp-config', JSON.stringify({ mcpServers })];
    await world.cli('new', '--name', name, '--', ...flags);
    await reply(world, name, `Start ${name}`);
    await world.waitForStatus(name, 'idle');
  }
  const awake = () => claudesOf(world).map(({ command }) => /--name[ =](\S+)/.exec(command)[1]);
  await expect.poll(awake).not.toContain('unused');
  expect(awake().sort()).toEqual(['caller', 'hooked', 'moved', 'subagent', 'workflow']);
  expect(existsSync(join(world.project, 'ended'))).toBe(false);
  await reply(world, 'caller', 'Tally here');
  await world.waitForRequest('Call number 2');
});

test('a new --worktree that fails on its name or its first message leaves nothing', async () => {
  const world = await createWorld();
  const leftovers = async () => [
    (await world.run('git', ['branch', '--list', 'mullion/*'])).stdout,
    (await world.run('git', ['worktree', 'list'])).stdout.split('\n').length,
    readdirSync(join(world.state, 'worktrees')),
  ];
  const long = await world.tryCli('new', '--worktree', '-', { input: 'x'.repeat(10_000_001) });
  expect(long.stderr).toContain('over 10 million characters');
  expect([await world.json('ls'), await leftovers()]).toEqual([[], ['', 1, []]]);

  const [begun, go] = [join(world.home, 'begun'), join(world.home, 'go')];
  world.write({
    '.git/hooks/post-checkout': `#!/bin/sh\ntouch junk '${begun}'\nuntil [ -e '${go}' ]; do sleep 0.1; done`,
  });
  await world.run('chmod', ['+x', '.git/hooks/post-checkout']);
  const slow = world.tryCli('new', '--worktree', '--name', 'twin');
  await expect.poll(() => existsSync(begun)).toBe(true);
  await world.cli('new', '--name', 'twin');
  await world.run('touch', [go]);
  expect((await slow).stderr).toContain('twin');
  expect(await leftovers()).toEqual(['', 1, []]);
});
