// Times typing into a streaming session on another host, with 200 ms of round trip between the two.
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { createHost } from '../test/support/ssh.ts';
import type { TestTerminal } from '../test/support/terminal.ts';
import { delays } from './support/figures.ts';
import { timeKeys } from './support/timing.ts';

const ROUND_TRIP_MS = 200;
const KEYS = 100;

test.each([
  ['mullion --host box', (local) => local.open(['attach', 'far', '--host', 'box'])],
  ['ssh -t box mullion', (local) => local.openProgram('ssh', ['-t', 'box', 'mullion attach far'])],
])('typing in %s', async (name, open) => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  box.network.delay = ROUND_TRIP_MS / 2;
  box.model.on('Talk', [{ text: 'On and on it goes. '.repeat(5000), pace: { characters: 10, every: 25 } }]);
  await box.cli('new', '--name', 'far', 'Talk');
  const terminal: TestTerminal = open(local);
  await terminal.waitFor('On and on');

  const times = await timeKeys(terminal, (count) => count >= KEYS);
  console.log(`${name}: key to screen, median / p95 / worst: ${delays(times)} ms`);
});
