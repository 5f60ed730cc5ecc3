import { expect, test } from 'vitest';
import { bash, createWorld, Hold, tool, workflow } from '../support/index.ts';
import { until } from '../support/until.ts';

async function start() {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const launching = new Hold();
  const phases = { Work: [{ label: 'slow', steps: [{ hold: new Hold(), text: 'Done.' }] }] };
  world.model.on('Go ahead', [
    { hold: launching, tools: [workflow(world.model, { name: 'audit', phases })] },
    'Launched.',
  ]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  await world.cli('send', 'main', 'Go ahead');
  await launching.reached;
  const shown = async () => (await world.cli('show', 'main')).stdout;
  const statuses = async () => (await world.json('runs')).map(({ status }) => status);
  return { world, launching, shown, statuses };
}

test('/clear asks before it stops a workflow, even one launched after it was queued', async () => {
  const { world, launching, shown, statuses } = await start();
  await world.cli('send', 'main', '/new');
  await world.cli('send', 'main', 'first-task');
  launching.release();
  await world.waitForStatus('main', 'waiting');
  expect(await shown()).toContain('Clear the conversation, and stop the workflow audit?');
  const { conversation } = await world.session('main');
  await world.cli('answer', 'main', 'no');
  await until(async () => /first-task\s+\(not sent.*Nothing was cleared/is.test(await shown()));
  expect((await world.cli('send', 'main', 'Still there?', '--wait')).stdout).toBe('Noted.');
  expect(await statuses()).toEqual(['running']);
  expect(await world.session('main')).toMatchObject({ conversation });

  await world.cli('send', 'main', '/clear');
  await world.cli('send', 'main', 'second-task');
  await world.cli('answer', 'main', 'yes');
  expect((await world.waitForRequest('second-task')).text).not.toContain('Go ahead');
  await world.waitForStatus('main', 'idle');
  expect(await statuses()).toEqual(['stopped']);
  expect(world.model.requests.filter(({ text }) => text.includes('first-task'))).toEqual([]);
});

test('taking /clear back withdraws its question, and /restart asks too', async () => {
  const { world, launching, statuses } = await start();
  launching.release();
  const terminal = world.open(['attach', 'main'], { cols: 100, rows: 40 });
  await terminal.waitFor('Launched.');
  await terminal.submit('/reset now');
  await terminal.waitFor('Yes, stop and clear');
  await terminal.press('up');
  await terminal.waitForGone('Yes, stop and clear');
  await terminal.waitFor(/─\n.*❯ \/reset now/);
  await terminal.press('ctrl+c');

  await terminal.submit('/restart');
  await terminal.waitFor('This stops audit.');
  expect(await statuses()).toEqual(['running']);
});

test('a background command outlives the /clear of a marked conversation', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  const folder = '$HOME/.config/workflows/conversations/$CLAUDE_CODE_SESSION_ID';
  world.write({ 'mark.sh': `mkdir -p "${folder}" && touch "${folder}/workflow"` });
  const waiter = tool('Bash', { command: 'until [ -e go ]; do sleep 0.1; done', run_in_background: true });
  world.model.on('Serve', [{ tools: [waiter, bash('sh mark.sh')] }, 'Serving.']);
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  for (const text of ['Serve', '/clear', 'Hello']) await world.cli('send', 'main', text, '--wait');
  world.write({ go: '' });
  await until(async () => (await world.cli('show', 'main')).stdout.includes('completed (exit code 0)'));
});
