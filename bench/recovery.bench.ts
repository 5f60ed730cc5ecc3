// Times recovery from a crash: from killing the server to a screen that shows what Claude said after the kill.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { bash, createWorld, Hold } from '../test/support/index.ts';
import { kill } from '../test/support/processes.ts';
import { printTable, withSpread } from './support/figures.ts';
import { longReply } from './support/reply.ts';
import { SIZE } from './support/sides.ts';
import { showing, whenShown } from './support/timing.ts';

const KILLS = 9;
/** Longer than the benchmark takes, so that no session ever rests. */
const REPLY_SECONDS = 300;
/** Between kills, so that each finds a server that has caught up. */
const PAUSE_MS = 3000;

test('recovery', async () => {
  const rows: (string | number)[][] = [];
  for (const sessions of [1, 16]) rows.push([sessions, withSpread(await measure(sessions))]);
  printTable(['Sessions at work', 'From a kill to a current screen, ms'], rows);
});

/** The UI shows one session, which speaks right after each kill. All the others stream. */
async function measure(sessions: number): Promise<number[]> {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash(true)'] } } });
  for (let index = 1; index < sessions; index++) {
    world.model.on(`Stream ${index}.`, [longReply(index, REPLY_SECONDS)]);
    await world.cli('new', '--name', `other-${index}`, `Stream ${index}.`);
    await world.waitForRequest(`Stream ${index}.`);
  }
  const holds = Array.from({ length: KILLS }, () => new Hold());
  const mark = (index: number): string => `Said after kill ${index}.`;
  world.model.on(
    'Work',
    holds.map((hold, index) => ({ hold, text: mark(index), tools: [bash('true')] })),
  );
  await world.cli('new', '--name', 'shown', '--permission-mode', 'default', 'Work');
  const terminal = world.open(['attach', 'shown'], SIZE);
  await terminal.waitFor('Work');

  const times: number[] = [];
  for (const [index, hold] of holds.entries()) {
    await hold.reached;
    await sleep(PAUSE_MS);
    const [shown, start] = [whenShown(terminal, showing(mark(index))), performance.now()];
    kill(world.serverPid());
    hold.release();
    times.push((await shown) - start);
  }
  await world.dispose();
  return times;
}
