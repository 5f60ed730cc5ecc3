import { readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agents, bash, createWorld, Hold, tool, workflow } from '../support/index.ts';

const SMALL_SCREEN = { cols: 80, rows: 24 };
const LONG_ERROR = `The schema was rejected. ${'It has too many fields. '.repeat(12)}That is the whole reason.`;

/** A session called main that is on the screen, and has been allowed to make these calls. */
async function launch(world, tools) {
  world.model.on('Go ahead', [{ tools }, 'Launched.']);
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  const terminal = world.open(['attach', 'main'], SMALL_SCREEN);
  await terminal.waitFor('main');
  await world.cli('send', 'main', 'Go ahead');
  for (const _ of tools.filter(({ name }) => name === 'Workflow')) await allow(world);
  return terminal;
}

async function allow(world) {
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'allow');
}

const statuses = async (world) => (await world.json('runs')).map(({ status }) => status);

test('a run of 300 agents is followed, its failure read, and it is stopped, resumed and the same after a crash', async () => {
  const world = await createWorld();
  const hold = new Hold();
  const failing = { label: 'schema', steps: [{ error: { status: 400, message: LONG_ERROR } }] };
  const held = { label: 'judge', steps: [{ hold, text: 'All good.' }] };
  const phases = {
    Apply: [...agents(280, undefined, 'file'), failing, ...agents(18, undefined, 'test')],
    Verify: [held],
  };
  const call = workflow(world.model, { name: 'migrate', phases });
  const script = call.input.script.replace('const results', "log('Migrating ' + args.target)\nconst results");
  const terminal = await launch(world, [tool('Workflow', { script, args: { target: '@src' } })]);

  await terminal.waitFor(/◐ migrate · Apply · \d+\/299/);
  await terminal.press('ctrl+b', 'R');
  await terminal.waitFor(/◐ file-\d+/);
  await hold.reached;
  await terminal.waitFor('❯ ◐ judge');
  await terminal.press('f', 'enter');
  expect(await terminal.waitFor('✕ API Error: 400')).toMatch(/whole\s+reason\.\s+Prompt\s+Do the schema part/);
  await terminal.press('escape', 's');
  await terminal.waitFor('Stop migrate?');
  await terminal.answer('y');
  await terminal.waitFor(/299\/300 .* 1 failed · stopped/);

  await terminal.press('tab', 'tab');
  await terminal.waitFor('Migrating @src');
  await world.waitForStatus('main', 'idle');
  const [first] = await world.json('runs');
  expect(first.agents.at(-1)).toMatchObject({ index: 300, label: 'judge', state: 'stopped' });

  hold.release();
  const input = ({ text }) => JSON.parse(/^\{"scriptPath".*$/m.exec(text)[0]);
  world.model.on('Resume the workflow.', (request) => [{ tools: [tool('Workflow', input(request))] }, 'Resumed.']);
  await terminal.press('r');
  await allow(world);
  await terminal.waitFor(/300\/300 .* completed[\s\S]*Apply {2}298 done \(2\d\d cached\)/);
  await world.waitForStatus('main', 'idle');
  const runs = await world.json('runs');
  expect(runs[0]).toEqual(first);
  expect(runs[1]).toMatchObject({ runId: first.runId, args: { target: '@src' }, status: 'completed' });
  expect(runs[1].agents.filter(({ cached }) => cached).length).toBeGreaterThanOrEqual(280);

  await terminal.hangUp();
  const shown = (await world.cli('show', 'main')).stdout;
  await world.killServer();
  expect(await world.json('runs')).toEqual(runs);
  expect((await world.cli('show', 'main')).stdout).toBe(shown);

  const again = world.open(['attach', 'main'], SMALL_SCREEN);
  await again.waitFor(/300\/300 .* completed/);
  await again.press('ctrl+b', 'r');
  await again.waitFor(/❯ ● migrate +main +completed.*\n +■ migrate +main +stopped/);
  expect(await again.waitFor(/The \d+ slowest/)).not.toContain('s stop');
  await again.press('down', 'enter');
  await again.waitFor('[Agents]');
  await again.press('tab', 'tab');
  await again.waitFor('Migrating @src');
}, 360_000);

test('pills lead to cards, an interrupt spares a run, and a reboot leaves it stopped and collapsed, in a copy too', async () => {
  const world = await createWorld();
  const waits = [{ hold: new Hold(), text: 'Never said.' }];
  const plan = (name) => ({
    name,
    phases: { Scan: [{ label: `${name}-quick` }], Fix: [{ label: `${name}-slow`, steps: waits }] },
  });
  const terminal = await launch(world, [workflow(world.model, plan('lint')), workflow(world.model, plan('audit'))]);
  await terminal.waitFor(/◐ lint · Fix · 1\/2 +◐ audit · Fix · 1\/2/);

  terminal.resize(36, 24);
  await terminal.click('+1 more');
  await terminal.waitFor(/Runs in flight[\s\S]*audit · Fix · 1\/2/);
  await terminal.press('escape');
  terminal.resize(80, 24);

  const talking = new Hold();
  world.model.on('Ramble', [{ text: [`${'A line.\n\n'.repeat(40)}The last line.`, talking] }]);
  await world.cli('send', 'main', 'Ramble');
  await terminal.waitFor('The last line.');
  await world.cli('stop', 'main');
  await terminal.waitFor('Interrupted');
  expect(await statuses(world)).toEqual(['running', 'running']);

  await terminal.press('ctrl+b', 'g');
  await terminal.waitFor(/▾ lint {2}1\/2 .* (?!0:0[0-2])\d:\d\d/);
  await terminal.click('◐ audit · Fix');
  await terminal.waitForGone('▾ lint');
  await terminal.click('▾ audit');
  await terminal.waitFor('▸ audit');

  await terminal.press('ctrl+b', 'r', 'left');
  await terminal.waitFor('No run is stopped.');
  await world.cli('runs', 'stop', 'lint');
  await terminal.waitFor(/■ lint +main +stopped/);
  await terminal.press('escape');
  await terminal.waitFor('◐ audit · Fix');
  await terminal.waitForGone('◐ lint');
  expect((await world.tryCli('runs', 'stop', 'lint')).stderr).toContain('already ended');
  expect((await world.tryCli('runs', 'stop', 'nope')).stderr).toContain('No run is called nope');

  await terminal.hangUp();
  const quietAt = Date.now();
  const heartbeat = join(world.state, 'journals', (await world.session('main')).id, 'pulse');
  await expect.poll(() => Number(readFileSync(heartbeat, 'utf8'))).toBeGreaterThan(quietAt);
  await world.reboot();
  const [, audit] = await world.json('runs');
  expect(audit.endedAt).toBeGreaterThan(quietAt);
  expect([audit.status, ...audit.agents.map(({ state }) => state)]).toEqual(['stopped', 'done', 'stopped']);

  rmSync(join(dirname(audit.scriptPath), '../../subagents'), { recursive: true });
  const again = world.open(['attach', 'main'], { cols: 80, rows: 120 });
  expect(await again.waitFor(/▸ audit {2}1\/2 .* stopped/)).not.toContain('◐');
  expect(again.screen().match(/Open.*/g)).toEqual(['Open  Resume']);
  await again.click('lint-quick');
  expect(await again.waitFor('no file with its conversation')).toContain('lint-quick is done.');

  await again.press('escape');
  await again.waitForGone('lint › lint-quick');
  await again.submit('/duplicate');
  await again.waitFor(/main-copy[\s\S]*▸ audit/);
  const treesIn = async (name) =>
    (await world.json('runs')).filter((run) => run.sessionName === name).map(({ session, sessionName, ...run }) => run);
  expect(await treesIn('main-copy')).toEqual(await treesIn('main'));
  await again.click('Resume');
  await again.waitFor('lint ran in another conversation');
});

test('a card that is pages back is found from its pill and keeps its final tree, and a reset ends a run', async () => {
  const world = await createWorld();
  const hold = new Hold();
  const plan = (name, held) => ({
    name,
    phases: { Work: [{ label: 'slow', steps: [{ hold: held, text: 'Done.' }] }] },
  });
  const calls = [workflow(world.model, plan('early', hold)), workflow(world.model, plan('endless', new Hold()))];
  const terminal = await launch(world, calls);
  const readMany = async (reply) => {
    world.model.on(reply, [
      { tools: Array(140).fill(tool('Read', { file_path: join(world.project, 'a.txt') })) },
      `${reply}!`,
    ]);
    await world.cli('send', 'main', reply);
    await terminal.press('ctrl+end');
    await terminal.waitFor(`${reply}!`);
  };
  await terminal.waitFor('Launched.');
  await readMany('First pile');
  await terminal.click('◐ early');
  await terminal.waitFor('▾ early  0/1');
  hold.release();
  await terminal.waitFor(/▾ early {2}1\/1 .* completed/);
  await readMany('Second pile');

  await world.cli('send', 'main', '/clear');
  await allow(world);
  await terminal.waitForGone('◐ endless');
  // Claude Code itself stays busy for as long as a run goes on.
  await world.waitForStatus('main', 'idle');
  const runs = await world.json('runs');
  expect(runs.map(({ status, agents: [slow] }) => `${status} ${slow.state}`)).toEqual([
    'completed done',
    'stopped stopped',
  ]);
  await terminal.hangUp();
  await world.cli('kill-server');
  expect(await world.json('runs')).toEqual(runs);
});

test("an agent's prompt names it, its conversation is live, and its run ends with a result", async () => {
  const world = await createWorld();
  const hold = new Hold();
  const steps = [
    { text: 'Making the file.', tools: [bash('touch b.txt')] },
    { hold, text: 'The file is made.' },
  ];
  const terminal = await launch(world, [
    workflow(world.model, { name: 'edit', phases: { Write: [{ label: 'writer', steps }] } }),
  ]);
  await terminal.waitFor('edit › writer');
  // Claude Code sends no tree for this call, only a count.
  await terminal.waitFor(/◐ writer .*\n +Bash touch b\.txt[\s\S]*Open \^B R/);
  await terminal.press('ctrl+b', 'R');
  await terminal.waitFor(/\[Agents\].*\n! edit › writer wants to/);
  await terminal.press('a');
  await terminal.waitForGone('[Agents]');
  await allow(world);
  await terminal.waitForGone('edit › writer');

  await terminal.click('◐ writer');
  await terminal.waitFor(/Making the file\.\s+● Bash touch b\.txt/);
  hold.release();
  await terminal.waitFor(/Result\s+The file is made\./);
  await terminal.press('escape', 'ctrl+b', 'R');
  await terminal.waitFor('[Agents]');
  await terminal.click('Result');
  await terminal.waitFor('"The file is made."');
  await terminal.press('g');
  await terminal.click('▸ Script');
  await terminal.waitFor('return results');
});

test('a subagent and a background command show live under their calls, and can be stopped', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  const hold = new Hold();
  world.model.on('Look around', [{ tools: [bash('cat a.txt')] }, { hold, text: 'Never said.' }]);
  const terminal = await launch(world, [
    tool('Bash', { command: 'echo Listening on $((4000 + 80)); sleep 600', run_in_background: true }),
    tool('Agent', { description: 'Scout', prompt: 'Look around' }),
  ]);
  await terminal.waitFor('Listening on 4080');
  await terminal.waitFor('Bash cat a.txt');
  await hold.reached;

  // The buttons follow the counts, and move when those change.
  await terminal.waitFor(/1 tool +Open +Stop/);
  await terminal.click('Stop');
  await terminal.waitFor('Stop Scout?');
  await terminal.answer('y');
  await terminal.waitFor('■ stopped');
  await terminal.waitForGone(/^main ━.*◐/);
  await terminal.click(/Open(?!\s+Stop)/);
  await terminal.waitFor(/● Bash cat a\.txt\s+│ hello/);
  await terminal.press('escape');

  await terminal.submit('/tasks');
  await terminal.waitFor('Subagents and background commands');
  terminal.type('echo');
  await terminal.waitForGone('Scout');
  await terminal.press('enter');
  await terminal.waitFor('Listening on 4080');
  await terminal.press('s');
  await terminal.waitFor('Yes, stop it');
  await terminal.answer('y');
  await terminal.waitFor('■ stopped');
});
