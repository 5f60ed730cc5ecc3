// What a run costs the built product as it grows: bytes in the journal, bytes to a client, and typing beside its card.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { delays, printTable, rounded } from './support/figures.ts';
import { timeKeys } from './support/timing.ts';

const MULLION_CLAUDE = fileURLToPath(new URL('./workflow-claude.js', import.meta.url));

test('a run as it grows', async () => {
  const rows = [];
  for (const count of [0, 30, 300, 3000]) rows.push([count, ...(await measure(count))]);
  printTable(['Agents', 'Key to screen, ms: p50 / p95 / max', 'Keys', 'Journal, kB', 'Sent to a client, kB'], rows);
}, 240_000);

async function measure(count: number): Promise<(string | number)[]> {
  const world = await createWorld({ env: { MULLION_CLAUDE } });
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], { cols: 200, rows: 50 });
  await terminal.waitFor('main');
  await world.waitForStatus('main', 'idle');
  const [journal, wire] = [journalBytes(world.state), bytesRead(terminal.pid)];

  await world.cli('send', 'main', String(count));
  await terminal.waitFor('▾ migrate');
  const times = await timeKeys(terminal, () => terminal.screen().includes('completed'));

  const grown = [journalBytes(world.state) - journal, bytesRead(terminal.pid) - wire];
  await terminal.hangUp();
  await world.cli('kill-server');
  return [delays(times), times.length, ...grown.map((bytes) => rounded(bytes / 1000))];
}

const journalBytes = (state: string): number =>
  readdirSync(state, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .reduce((sum, path) => sum + statSync(join(state, path)).size, 0);

/** Linux only. It counts all that the client reads, which beside the socket is the typed keys. */
const bytesRead = (pid: number): number => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${pid}/io`, 'utf8'))?.[1]);
