// Times typing into a streaming session on another host, with 200 ms of round trip between the two.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { createHost } from '../test/support/ssh.ts';
import type { TestTerminal } from '../test/support/terminal.ts';

const ROUND_TRIP_MS = 200;
const KEYS = 100;
const BETWEEN_KEYS_MS = 30;
/** In nothing else on the screen, so that its arrival is the key's echo. */
const KEY = 'ж';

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

  const times: number[] = [];
  for (let count = 0; count < KEYS; count++) {
    times.push(await timeKey(terminal));
    await sleep(BETWEEN_KEYS_MS);
  }
  const at = (share: number): string => times.toSorted((a, b) => a - b)[Math.floor(share * KEYS)].toFixed(1);
  console.log(`${name}: key to screen, median ${at(0.5)} ms, p95 ${at(0.95)} ms`);
});

function timeKey(terminal: TestTerminal): Promise<number> {
  return new Promise((resolve) => {
    const listener = terminal.pty.onData((data) => {
      if (!data.includes(KEY)) return;
      resolve(performance.now() - start);
      listener.dispose();
    });
    const start = performance.now();
    terminal.type(KEY);
  });
}
