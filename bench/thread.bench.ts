// A thread's round with 15 sub-threads, while the user types.
import { test } from 'vitest';
import { createWorld, tool } from '../test/support/index.ts';
import { delays, rounded } from './support/figures.ts';
import { longReply } from './support/reply.ts';
import { SIZE } from './support/sides.ts';
import { timeKeys } from './support/timing.ts';

const REPLY_SECONDS = 5;

test('a round of 15', async () => {
  const world = await createWorld();
  const names = Array.from({ length: 15 }, (_, index) => `sub${index}`);
  await world.cli('new', '--name', 'lead');
  for (const name of names) await world.cli('new', '--name', name, '--under', 'lead');
  await world.cli('thread', 'lead', '--no-ask');
  let lastPiece = 0;
  const onPiece = (): void => {
    lastPiece = performance.now();
  };
  const sends = names.map((to) => tool('SendMessage', { to, message: 'Do your part', summary: 'Hand over' }));
  world.model.on('Split it', [
    { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
    { tools: sends },
    'Sent.',
  ]);
  world.model.on('Do your part', [{ ...longReply(0, REPLY_SECONDS), onPiece }]);
  let reported = 0;
  world.model.on('Report from your sub-threads', () => {
    reported ||= performance.now();
    return ['All in.'];
  });

  const terminal = world.open(['attach', 'lead'], SIZE);
  await terminal.waitFor('❯');
  await terminal.submit('Split it');
  const times = await timeKeys(terminal, () => terminal.screen().includes('All in.'));
  console.log(`Key to screen, median / p95 / worst: ${delays(times)} ms`);
  console.log(`From the last reply's end to the model reading the report: ${rounded(reported - lastPiece)} ms`);
});
