import { join } from 'node:path';
import { expect, test } from 'vitest';
import { initialState } from '../../src/session/state.ts';
import { Journal } from '../../src/store/journal.ts';
import { claudesOf, reply } from '../support/hosted.ts';
import { bash, createWorld, Hold, tool, until, workflow } from '../support/index.ts';
import { sessionInfo } from '../support/session.ts';

test('an idle session sleeps and wakes unnoticed, but none with a prompt, background work or a schedule', async () => {
  const allow = ['Bash(sleep *)', 'Bash(echo *)', 'Bash(printenv *)', 'Workflow', 'CronCreate'];
  const world = await createWorld({ config: { sleepAfterMinutes: 0.02 }, settings: { permissions: { allow } } });
  const run = workflow(world.model, {
    name: 'scan',
    phases: { Scan: [{ label: 'slow', steps: [{ hold: new Hold() }] }] },
  });
  const jobs = {
    prompt: [{ tools: [bash('touch built')] }],
    background: [{ tools: [tool('Bash', { command: 'sleep 600', run_in_background: true })] }, 'Set going.'],
    workflow: [{ tools: [run] }, 'Set going.'],
    schedule: [
      { tools: [tool('ToolSearch', { query: 'select:CronCreate' })] },
      { tools: [tool('CronCreate', { cron: '0 0 29 2 *', prompt: 'Look again' })] },
      'Set going.',
    ],
  };
  for (const [name, steps] of Object.entries(jobs)) {
    world.model.on(`Start the ${name}`, steps);
    await world.cli('new', '--name', name, '--permission-mode', 'default', `Start the ${name}`);
    await expect.poll(async () => (await world.cli('show', name)).stdout).toMatch(/Set going|Run this command/);
  }
  const awake = () => claudesOf(world).map(({ command }) => /--name[ =](\S+)/.exec(command)[1]);

  // It is the last to fall idle, so by the time that it sleeps the others have had their chance.
  world.model.on('Who', [{ tools: [bash('printenv WHO')] }, 'Told.']);
  await world.cli('new', '--name', 'idle', { env: { WHO: 'maker' } });
  await reply(world, 'idle', 'Remember apples');
  await until(() => !awake().includes('idle'));
  expect(awake().sort()).toEqual(Object.keys(jobs).sort());
  expect((await world.session('idle')).status).toBe('idle');

  expect(await reply(world, 'idle', 'Who', { env: { WHO: 'waker' } })).toBe('Told.');
  expect(world.model.requests.at(-1)).toMatchObject({
    latest: expect.stringContaining('maker'),
    text: expect.stringContaining('apples'),
  });
  expect((await world.json('show', 'idle')).items.filter(({ kind }) => kind === 'notice')).toEqual([]);
});

test('a session has not finished while its workflow runs, and one in view calls only when the window is not', async () => {
  const world = await createWorld({
    settings: { permissions: { allow: ['Workflow'] } },
    env: { TERM_PROGRAM: 'iTerm.app' },
  });
  const hold = new Hold();
  const run = workflow(world.model, { name: 'scan', phases: { Scan: [{ label: 'slow', steps: [{ hold }] }] } });
  world.model.on('Scan it', [{ tools: [run] }, 'Launched.', 'All scanned.']);
  for (const name of ['seen', 'away']) await world.cli('new', '--name', name);
  const terminal = world.open(['attach', 'seen'], { cols: 120, rows: 30 });
  await terminal.waitFor('2 away');
  await world.cli('send', 'away', 'Scan it');
  await expect.poll(async () => (await world.cli('show', 'away')).stdout).toContain('Launched.');
  await reply(world, 'seen', 'Hello');
  await terminal.waitFor(/○ 1 seen.*Noted/s);
  expect(terminal.bells).toBe(0);

  hold.release();
  await terminal.waitFor('● 2 away');
  await terminal.until(() => terminal.title === '1 finished · Mullion');
  expect(terminal.raw.match(/away has finished/g)).toHaveLength(1);

  terminal.type('\x1b[Oa draft');
  await terminal.waitFor('a draft');
  await reply(world, 'seen', 'Again');
  await terminal.waitFor('● 1 seen');
  expect(terminal.bells).toBe(2);
  terminal.type('\x1b[I');
  await terminal.waitFor('○ 1 seen');
});

test('with 100 sessions the sidebar, the switcher and the palette work, under a rebound prefix and NO_COLOR', async () => {
  const world = await createWorld({ config: { prefix: 'ctrl+a', keys: { switch: 'f' } }, env: { NO_COLOR: '1' } });
  for (let number = 1; number <= 100; number++) {
    const folders = { cwd: world.project, group: world.project };
    const info = sessionInfo({ id: `s${number}`, name: `job-${number}`, createdAt: number, ...folders });
    Journal.create(join(world.state, 'journals', info.id), initialState(info));
  }
  const terminal = world.open(['attach', 'job-1'], { cols: 120, rows: 30 });
  await terminal.waitFor(/1 job-1 .*↓ more.*\^A \? help/s);
  await terminal.wheel('down', 10, { x: 5, y: 10 });
  await terminal.waitFor('↑ more');
  await terminal.click('job-45');
  await terminal.waitFor('│ job-45 ━');

  await terminal.press('ctrl+a', 'f');
  await terminal.waitFor('1 of 100');
  await terminal.submit('j97');
  await terminal.waitFor(/│ job-97 ━.*▌○ 97 job-97/s);
  await terminal.press('ctrl+a', ':');
  terminal.type('go to a session');
  await terminal.waitFor(/▸ Go to a session +\^A f/);

  expect(terminal.raw).not.toMatch(/\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])(;\d+)*m/);
  expect(claudesOf(world)).toEqual([]);
});
