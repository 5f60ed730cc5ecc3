// A screen that is idle, and a terminal that does not keep up.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { rounded } from './support/figures.ts';
import { longReply } from './support/reply.ts';
import { mullion } from './support/sides.ts';
import { showing, timeAction, unemulated } from './support/timing.ts';
import { countCpu } from './support/usage.ts';

const SECONDS = 30;
const PANES = [0, 1, 2, 3];

test('an idle screen', async () => {
  const { terminal, roots } = await mullion.start(await createWorld(), PANES.length);
  await sleep(SECONDS * 1000);
  const cpu = countCpu(roots);
  const [, bytes] = await unemulated(terminal, () => sleep(SECONDS * 1000));
  console.log(`Idle for ${SECONDS} s: ${bytes} bytes, and ${rounded(cpu())}% of a core in the client and the server`);
});

test('a terminal that stalls', async () => {
  const world = await createWorld();
  const { terminal, send } = await mullion.start(world, PANES.length);
  world.model.on('Explain', [longReply(0, 2 * SECONDS)]);
  for (const pane of PANES) await send(pane, 'Explain');
  const [, flowing] = await unemulated(terminal, () => sleep(SECONDS * 500));
  terminal.pty.pause();
  await sleep(SECONDS * 500);
  terminal.type('typed meanwhile');
  const before = terminal.raw.length;
  const delay = await timeAction(terminal, () => terminal.pty.resume(), showing('typed meanwhile'));
  const kilobytes = [flowing, terminal.raw.length - before].map((bytes) => rounded(bytes / 1000));
  console.log(
    `A stall of ${SECONDS / 2} s, worth ${kilobytes[0]} KB: current after ${kilobytes[1]} KB, ${rounded(delay)} ms`,
  );
});
