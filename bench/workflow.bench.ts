// What a run costs the built product as it grows: bytes in the journal, bytes to a client, and typing beside its card.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';

const MULLION_CLAUDE = fileURLToPath(new URL('./workflow-claude.js', import.meta.url));
const KEY_EVERY_MS = 40;

test.each([0, 30, 300, 3000])('a run of %i agents', async (count) => {
  const world = await createWorld({ env: { MULLION_CLAUDE } });
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 200, rows: 50 });
  await terminal.waitFor('main');
  await world.waitForStatus('main', 'idle');
  const before = { journal: journalBytes(world.state), wire: bytesRead(terminal.pid) };

  await world.cli('send', 'main', String(count));
  await terminal.waitFor('▾ migrate');
  const times: number[] = [];
  while (!terminal.screen().includes('completed')) {
    times.push(await timeKey(terminal));
    await sleep(KEY_EVERY_MS);
  }

  const kilobytes = (bytes: number): string => `${(bytes / 1000).toFixed(0)} kB`;
  const at = (share: number): string => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)].toFixed(1);
  console.log(
    `${count} agents: journal ${kilobytes(journalBytes(world.state) - before.journal)},`,
    `wire ${kilobytes(bytesRead(terminal.pid) - before.wire)},`,
    `key to screen p50 ${at(0.5)} ms, p95 ${at(0.95)} ms (${times.length} keys)`,
  );
});

function timeKey(terminal): Promise<number> {
  return new Promise((resolve) => {
    const start = performance.now();
    const listening = terminal.pty.onData((data: string) => {
      if (!data.includes('Z')) return;
      resolve(performance.now() - start);
      listening.dispose();
    });
    terminal.type('Z');
  });
}

const journalBytes = (state: string): number =>
  readdirSync(state, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .reduce((sum, path) => sum + statSync(join(state, path)).size, 0);

/** Linux only. It counts all that the client reads, which beside the socket is the typed keys. */
const bytesRead = (pid: number): number => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))?.[1]);
