import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { LOCAL_HOST } from '../../src/link/link.ts';
import { openLink } from '../../src/link/open.ts';
import { conversationFile } from '../../src/session/claude/files.ts';
import { claudesOf } from '../support/hosted.ts';
import { createWorld, Hold, isAlive, tool, workflow } from '../support/index.ts';

const settings = { permissions: { allow: ['Bash', 'Workflow', 'CronCreate'] } };
const WAIT = 'echo begun; echo $$ > pid.new; mv pid.new pid; exec sleep 600';

async function start() {
  const world = await createWorld({ settings });
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'Hello', '--wait');
  const terminal = world.open(['attach', 'main'], { cols: 110, rows: 40 });
  await terminal.waitFor('Noted.');
  const commandPid = async () => {
    await expect.poll(() => existsSync(join(world.project, 'pid'))).toBe(true);
    return Number(readFileSync(join(world.project, 'pid'), 'utf8'));
  };
  return { world, terminal, commandPid };
}

async function expectBothToAsk(terminal) {
  await terminal.press('ctrl+b', 'e');
  await terminal.waitFor('Stop what main is doing?');
  await terminal.answer('n');
  await terminal.waitForGone('Stop what main is doing?');
  await terminal.submit('/rewind Hello');
  await terminal.waitFor('▸ Hello');
  await terminal.press('enter');
  await terminal.waitFor('The session’s work stops.');
  await terminal.answer('n');
  await terminal.waitForGone('The session’s work stops.');
}

test('a handoff and a rewind ask before they stop a ! command, whose output is then kept', async () => {
  const { world, terminal, commandPid } = await start();
  await terminal.submit(`!${WAIT}`);
  const pid = await commandPid();
  await expectBothToAsk(terminal);
  expect(isAlive(pid)).toBe(true);
  await terminal.press('ctrl+b', 'e');
  await terminal.waitFor('Stop what main is doing?');
  await terminal.answer('y');
  await expect.poll(() => isAlive(pid)).toBe(false);
  await expect.poll(async () => (await world.cli('show', 'main')).stdout).toMatch(/^\s*begun$/m);
});

test.each([
  ['a background command', [tool('Bash', { command: WAIT, run_in_background: true })]],
  [
    'a schedule',
    [tool('ToolSearch', { query: 'select:CronCreate' }), tool('CronCreate', { cron: '0 0 29 2 *', prompt: 'Look' })],
  ],
])('a handoff and a rewind ask before they end %s', async (_, calls) => {
  const { world, terminal } = await start();
  world.model.on('Set it going', [...calls.map((call) => ({ tools: [call] })), 'It is going.']);
  await world.cli('send', 'main', 'Set it going', '--wait');
  await terminal.waitFor('It is going.');
  await world.waitForStatus('main', 'idle');
  await expectBothToAsk(terminal);
});

test.each([
  ['a reboot', (world) => world.reboot()],
  ['a close', () => {}],
])('a run that %s cut off has its tree after --resume, and in a fork made while it ran', async (_, cutOff) => {
  const world = await createWorld({ settings });
  const phases = {
    Scan: [{ label: 'quick' }],
    Fix: [{ label: 'slow', steps: [{ text: 'Fixed.', hold: new Hold() }] }],
  };
  world.model.on('Review it', [{ tools: [workflow(world.model, { name: 'review', phases })] }, 'Launched.']);
  const trees = async () =>
    (await world.json('runs')).map(({ status, agents }) => [status, ...agents.map(({ state }) => state)].join()).sort();
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'Review it');
  await expect.poll(trees).toEqual(['running,done,running']);
  const { conversation } = await world.session('main');
  const saved = () => readFileSync(conversationFile(world.env, conversation), 'utf8');
  await expect.poll(saved).toContain('Launched.');

  await world.cli('new', '--resume', conversation, '--fork', '--name', 'fork');
  expect(await trees()).toEqual(['running,done,running', 'stopped,done,stopped']);
  await world.cli('close', 'fork');
  await cutOff(world);
  await world.cli('close', 'main');
  await world.cli('new', '--resume', conversation, '--name', 'again');
  await world.cli('send', 'again', 'Hello', '--wait');
  expect(await trees()).toEqual(['stopped,done,stopped']);
});

test('a session that is reopened while it is still closing keeps its new process', async () => {
  const { world, commandPid } = await start();
  // The close has to wait for this command, and then looks for more of the session's processes.
  const stubborn = tool('Bash', { command: `trap '' TERM HUP; ${WAIT}`, run_in_background: true });
  world.model.on('Serve', [{ tools: [stubborn] }, 'Serving.']);
  await world.cli('send', 'main', 'Serve');
  const pid = await commandPid();
  const { id } = await world.session('main');
  const [closer, opener] = [0, 1].map(() => openLink(LOCAL_HOST, { config: DEFAULT_CONFIG, env: world.env }));
  for (const link of [closer, opener]) onTestFinished(() => link.close());
  const [old] = claudesOf(world);
  await opener.call('history', { query: '' });

  const closed = closer.call('close', { session: id });
  await expect.poll(async () => (await opener.call('history', { query: '' })).rows[0].closed, { interval: 5 }).toBe(id);
  await opener.call('reopen', { id });
  expect([old.pid, pid].filter(isAlive)).toEqual([]);
  await expect.poll(() => claudesOf(world)).toHaveLength(1);
  const [reopened] = claudesOf(world);
  await closed;
  await world.cli('send', 'main', 'Hello again', '--wait');
  expect(claudesOf(world).map((claude) => claude.pid)).toEqual([reopened.pid]);
});
