import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, familyOf, survivorsOf, until } from '../support/index.ts';
import { kill } from '../support/processes.ts';

const WIDE = { cols: 160, rows: 50 };
const PILL = /review · \w+ · \d\/\d/;

const demoFolder = (world) => join(world.env.TMPDIR, `mullion-demo-${process.getuid()}`);

async function openDemo(world, size) {
  const terminal = world.open(['demo'], size);
  await terminal.waitFor('The model is scripted.');
  const processes = [...world.adopt(terminal.pid), ...world.adopt(world.serverPid(join(demoFolder(world), 'state')))];
  return { terminal, processes, background: processes.find(({ command }) => command.includes('demo.js')) };
}

async function expectAllGone(world, processes) {
  await expect.poll(() => survivorsOf(processes)).toEqual([]);
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
}

/** Answers the question in the band as the tour says to. */
async function allow(terminal, question) {
  await terminal.waitFor(question);
  await terminal.answer('tab', 'y');
}

test('a workflow outlives its terminal, and looks the same after the server has ended', async () => {
  const world = await createWorld();
  const { terminal, processes } = await openDemo(world, WIDE);
  await allow(terminal, /y +Yes/);

  await terminal.until(() => PILL.test(terminal.lines().at(-1)));
  const clock = () => terminal.screen().match(/bugs .* (\d:\d\d)/)?.[1];
  const before = await terminal.until(clock);
  await terminal.until(() => clock() > before);
  await terminal.hangUp();
  expect(await world.json('demo', 'runs')).toMatchObject([{ status: 'running' }]);

  await world.cli('demo', 'wait', 'lead');
  const [run] = await world.json('demo', 'runs');
  expect(run.status).toBe('completed');
  expect(run.agents.map(({ state }) => state)).toEqual(['done', 'failed', 'done', 'done']);

  const second = world.open(['demo', 'attach'], WIDE);
  await second.waitFor('mullion demo end');
  // A frame this large arrives in pieces, and the help hint ends it.
  const finished = await second.waitFor(/Type fix and press Enter\..*\? help$/s);
  expect(finished).toMatch(/review .*1 failed/);
  expect(finished).not.toMatch(PILL);
  await second.press('ctrl+b', 'd');
  await second.waitFor('come back to it');
  expect(await second.waitForExit()).toMatchObject({ exitCode: 0 });

  await world.cli('demo', 'kill-server');
  const third = world.open(['demo'], WIDE);
  await expect.poll(() => third.screen()).toBe(finished);

  await world.cli('demo', 'end');
  await third.waitForExit();
  expect(third.modes).toMatchObject({ alternateScreen: false, mouse: false, cursorVisible: true });
  await expectAllGone(world, processes);
  // The user's own store and model, which this world stands for, were never used.
  expect(existsSync(world.state)).toBe(false);
  expect(world.model.requests).toEqual([]);
});

test('the tour can be followed to its end at 80×24', async () => {
  const world = await createWorld();
  const { terminal } = await openDemo(world, { cols: 80, rows: 24 });
  expect(await terminal.waitFor(/y +Yes/)).toContain('To allow it, press Tab, then y.');
  await world.cli('demo', 'answer', 'lead', 'deny');
  await terminal.waitFor('to go on.');

  await terminal.submit('fix');
  await allow(terminal, 'Send this to api?');
  await allow(terminal, 'Send this to docs?');
  await allow(terminal, 'docs wants to run');
  await terminal.waitFor('Type release');
  const project = join(demoFolder(world), 'home/shop');
  expect(readFileSync(join(project, 'src/cart.js'), 'utf8')).toContain('Math.round');
  expect(readFileSync(join(project, 'CHANGELOG.md'), 'utf8')).toContain('Discounts');

  await terminal.submit('release');
  await terminal.waitFor('Patch — 1.4.3');
  await terminal.answer('tab', 'p', 'enter');
  await terminal.waitFor('the end of the tour');

  expect((await world.cli('demo', 'send', 'guide', '--wait', 'Write a poem')).stdout).toContain('three words');
});

test('two terminals that start it at once share one demo', async () => {
  const world = await createWorld();
  const [one, other] = await Promise.all([openDemo(world, WIDE), openDemo(world, WIDE)]);
  expect(await world.json('demo', 'ls')).toHaveLength(4);

  await world.cli('demo', 'end');
  await one.terminal.waitFor('The demo has ended.');
  await expectAllGone(world, [...one.processes, ...other.processes]);
});

test.each(['SIGTERM', 'SIGKILL'])('nothing is left after a %s to the background process', async (signal) => {
  const world = await createWorld();
  const { terminal, processes, background } = await openDemo(world, WIDE);
  kill(background.pid, signal);
  await terminal.waitForExit();
  await expectAllGone(world, processes);
});

test('`demo end` clears up after a demo that was killed outright', async () => {
  const world = await createWorld();
  const { terminal, processes, background } = await openDemo(world, WIDE);
  await terminal.hangUp();
  kill(background.pid);
  kill(world.serverPid(join(demoFolder(world), 'state')));
  await until(() => familyOf([background.pid]).length === 0);

  await world.cli('demo', 'end');
  await expectAllGone(world, processes);
});

test.each([
  [['demo'], 'needs a terminal'],
  [['demo', 'ls'], 'No demo is running'],
  [['demo', 'ls', '--host', 'localhost'], 'this machine only'],
])('%j is refused, and starts nothing', async (args, reason) => {
  const world = await createWorld();
  expect(await world.tryCli(...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(reason) });
  expect(readdirSync(world.env.TMPDIR)).toEqual([]);
});

test("a link in place of the demo's folder is refused", async () => {
  const world = await createWorld();
  mkdirSync(join(world.root, 'elsewhere'), { mode: 0o700 });
  symlinkSync(join(world.root, 'elsewhere'), demoFolder(world));
  expect((await world.tryCli('demo', 'end')).stderr).toContain('not your own private folder');
});
