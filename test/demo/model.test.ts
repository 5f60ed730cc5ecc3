import { expect, test } from 'vitest';
import { agents, bash, createWorld, Hold, until, workflow } from '../support/index.ts';

const claude = (world, prompt, ...flags) =>
  world.run(world.env.MULLION_CLAUDE, ['--print', prompt, ...flags], { reject: false });

test('plays a script step by step, and records what Claude Code sent', async () => {
  const world = await createWorld({ files: { 'a.txt': 'seven geese\n' } });
  world.model.on(/count the \w+/i, (request) => [
    { thinking: 'A file says.', text: 'Looking.', tools: [bash('cat a.txt')], pace: { characters: 2, every: 1 } },
    `The file says ${request.turns.flatMap((turn) => turn.toolResults)}`,
  ]);

  expect((await claude(world, 'Count the birds')).stdout).toBe('The file says seven geese');
  expect((await world.waitForRequest('seven geese')).tools).toContain('Bash');
  expect((await claude(world, 'Anything else?', '--continue')).stdout).toBe('Noted.');
});

test('stops mid-stream at a hold until it is released', async () => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Speak', [{ text: ['First half', hold, ', second half'] }]);
  const child = claude(world, 'Speak', '--output-format=stream-json', '--verbose', '--include-partial-messages');
  let streamed = '';
  child.stdout.on('data', (data) => {
    streamed += data;
  });

  await hold.reached;
  await until(() => streamed.includes('First half'));
  expect(streamed).not.toContain('second half');
  hold.release();
  expect((await child).stdout).toContain('First half, second half');
});

test('answers with an HTTP error', async () => {
  const world = await createWorld();
  world.model.on('Fail', [{ error: { status: 400, message: 'Out of order' } }]);
  expect(await claude(world, 'Fail')).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Out of order') });
});

test('scripts every agent of a workflow', async () => {
  const world = await createWorld();
  const phases = { Scan: agents(2), Judge: [{ label: 'judge', steps: ['Guilty.'] }] };
  world.model.on('Review', [{ tools: [workflow(world.model, { name: 'review', phases })] }, 'Launched.', 'Over.']);

  expect((await claude(world, 'Review', '--allowedTools=Workflow')).stdout).toContain('Over.');
  expect((await world.waitForRequest('Guilty.')).latest).toContain('agent-2 is done.');
});
