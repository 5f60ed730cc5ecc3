import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createWorld, Hold, tool, workflow } from '../support/index.ts';
import { until } from '../support/until.ts';

test('only the latest launch of a run offers Resume, pages later and after a restart', async () => {
  const world = await createWorld({ files: { 'a.txt': 'a' }, settings: { permissions: { allow: ['Workflow'] } } });
  const phases = { Work: [{ label: 'slow', steps: [{ hold: new Hold(), text: 'Done.' }] }] };
  const reads = Array(140).fill(tool('Read', { file_path: join(world.project, 'a.txt') }));
  world.model.on('Go ahead', [{ tools: [workflow(world.model, { name: 'audit', phases })] }, 'Launched.']);
  world.model.on('Read a lot', [{ tools: reads }, 'All read.']);
  const stopLaunch = async (count) => {
    await until(async () => (await world.json('runs'))[count - 1]?.agents.length > 0);
    await world.cli('runs', 'stop', 'audit');
    await world.waitForStatus('main', 'idle');
  };
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  await world.cli('send', 'main', 'Go ahead');
  await stopLaunch(1);
  await world.cli('send', 'main', 'Read a lot', '--wait');
  const [{ scriptPath, runId }] = await world.json('runs');
  world.model.on('Resume the workflow', [{ tools: [tool('Workflow', { scriptPath, resumeFromRunId: runId })] }, 'On.']);

  const live = world.open(['attach', 'main'], { cols: 100, rows: 40 });
  await live.waitFor('All read.');
  await live.press('ctrl+b', 'R');
  await live.waitFor('r resume');
  await live.press('r');
  await stopLaunch(2);

  const expectOneResume = async (terminal) => {
    await terminal.waitFor(/Open \^B R {2}Resume/);
    await terminal.press('ctrl+b', 'r');
    await terminal.waitFor('r resume');
    await terminal.press('down');
    await terminal.waitFor('Tab filter · g card');
    await terminal.press('enter');
    expect(await terminal.waitFor('[Agents]')).not.toMatch(/resume/i);
    await terminal.press('r');
    await terminal.waitFor('audit has been resumed already');
    await terminal.press('g');
    await terminal.waitFor(/▸ Script {2}Open *$/m);
    await terminal.hangUp();
  };
  await expectOneResume(live);
  await world.cli('kill-server');
  await expectOneResume(world.open(['attach', 'main'], { cols: 100, rows: 40 }));
});
