// Mullion against Claude Code's own UI in tmux, and against headless Claude Code alone. See docs/performance.md.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, test } from 'vitest';
import { createWorld, Hold } from '../test/support/index.ts';
import { writeConversation } from './support/conversation.ts';
import { median, percentile, printTable, Samples, withSpread } from './support/figures.ts';
import { longReply } from './support/reply.ts';
import { floor, mullion, peer, type Running, type Side } from './support/sides.ts';
import { timeKeys, unemulated, whenShown, whenWritten } from './support/timing.ts';
import { countCpu, memoryOf, withDescendants } from './support/usage.ts';

const RUNS = Number(process.env.RUNS ?? 3);
const SECONDS = { warmUp: 5, watching: 12, typing: 20, spare: 3, idle: 20 };
const LAUNCHES = 7;
const TURNS = 5000;

const SIDES = { mullion, peer, floor };
const figures = { mullion: new Samples(), peer: new Samples(), floor: new Samples() };

const TARGETS = {
  'Key to screen, p95, 4 streaming (ms)': 0.5,
  'Key to screen, p95, 16 streaming (ms)': 0.5,
  'Bytes to the terminal, 4 streaming (KB/s)': 0.5,
  'CPU, 16 streaming (%)': 0.5,
  'Memory, 16 streaming (MB)': 1,
  'Memory, 16 idle (MB)': 0.3,
  'Opening 5,000 turns (ms)': 0.5,
  'Launch (ms)': 0.5,
};

// The sides take turns, so that a slow minute of the machine's falls on all of them.
describe.each(Array.from({ length: RUNS }, (_, run) => run + 1))('run %i', (run) => {
  const each = test.each(Object.keys(SIDES));
  each('4 streaming: %s', (name) => measureStreaming(SIDES[name], figures[name], 4, run));
  each('16 streaming: %s', (name) => measureStreaming(SIDES[name], figures[name], 16, run));
  each('launch: %s', async (name) => figures[name].add('Launch (ms)', await timeLaunch(SIDES[name])));
  test.each(['mullion', 'peer'])('opening: %s', async (name) => {
    figures[name].add('Opening 5,000 turns (ms)', await timeLaunch(SIDES[name], TURNS));
  });
});

async function measureStreaming(side: Side, samples: Samples, sessions: number, run: number): Promise<void> {
  const add = (what: string, unit: string, value: number): void =>
    samples.add(`${what}, ${sessions} streaming (${unit})`, value);
  // Ten seconds idle stand in for the ten minutes after which a session gives up its process.
  const world = await createWorld({ config: { sleepAfterMinutes: SECONDS.idle / 2 / 60 } });
  const running = await side.start(world, sessions);
  const { terminal, roots } = running;
  const chunkDelays = await startStreaming(world, running, sessions, run);
  await sleep(SECONDS.warmUp * 1000);

  const pids = withDescendants(roots);
  const cpu = countCpu(pids);
  chunkDelays.length = 0;
  const [, bytes] = await unemulated(terminal, () => sleep(SECONDS.watching * 1000));
  add('CPU', '%', cpu());
  const end = performance.now() + SECONDS.typing * 1000;
  terminal.type('draft ');
  const [keys] = await unemulated(terminal, () => timeKeys(terminal, () => performance.now() > end));
  add('Memory', 'MB', memoryOf(pids));
  add('Key to screen, median', 'ms', median(keys));
  add('Key to screen, p95', 'ms', percentile(keys, 0.95));
  if (side === floor) return;
  if (process.env.SHOW) console.log(terminal.screen());
  add('Bytes to the terminal', 'KB/s', bytes / 1000 / SECONDS.watching);
  add('Chunk to screen, median', 'ms', median(chunkDelays));
  add('Chunk to screen, p95', 'ms', percentile(chunkDelays, 0.95));
  if (sessions < 16) return;
  await terminal.waitFor(/(That is all.*){4}/s);
  await sleep(SECONDS.idle * 1000);
  samples.add('Memory, 16 idle (MB)', memoryOf(withDescendants(roots)));
}

/** Starts all replies at one moment. The list fills with the delays from a chunk's sending to its showing. */
async function startStreaming(world, { terminal, send }: Running, sessions: number, run: number): Promise<number[]> {
  const delays: number[] = [];
  const onMark = async (mark: string): Promise<void> => {
    const sent = performance.now();
    delays.push((await whenWritten(terminal, mark)) - sent);
  };
  const seconds = SECONDS.warmUp + SECONDS.watching + SECONDS.typing + SECONDS.spare;
  const holds = Array.from({ length: sessions }, () => new Hold());
  for (const [index, hold] of holds.entries()) {
    const reply = longReply(100 * run + index, seconds, index === 1 ? onMark : undefined);
    world.model.on(`Explain part ${index}.`, [{ ...reply, text: `${reply.text}That is all.`, hold }]);
    await send(index, `Explain part ${index}.`);
  }
  await Promise.all(holds.map(({ reached }) => reached));
  for (const hold of holds) hold.release();
  return delays;
}

/** From the command to a screen that can be typed at, with the last turn on it if there are any. */
async function timeLaunch(side: Side, turns = 0): Promise<number> {
  const world = await createWorld();
  const launch = await side.prepareLaunch(world, turns ? writeConversation(world, turns) : undefined);
  const isReady = (screen: string): boolean =>
    screen.includes(side.ready) && (!turns || screen.includes(`Answer ${turns}.`));
  const times: number[] = [];
  while (times.length < LAUNCHES) {
    await sleep(1000);
    const start = performance.now();
    const terminal = launch();
    times.push((await whenShown(terminal, isReady)) - start);
    await terminal.hangUp();
  }
  return median(times);
}

afterAll(() => {
  const names = new Set([...Object.keys(TARGETS), ...[...figures.mullion.keys(), ...figures.peer.keys()].sort()]);
  // A run that `-t` narrows has no figures for some measures, or for some sides.
  const measured = [...names].filter((name) => Object.values(figures).some((samples) => samples.has(name)));
  const rows = measured.map((name) => {
    const sides = Object.values(figures).map((samples) => samples.get(name));
    const [ours, theirs, least] = sides.map((samples) => median(samples ?? [Number.NaN]));
    const share = name.startsWith('CPU') ? (ours - least) / (theirs - least) : ours / theirs;
    return [name, ...sides.map(withSpread), Number.isNaN(share) ? '' : share.toFixed(2), TARGETS[name] ?? ''];
  });
  printTable(['Measure', 'Mullion', 'Peer', 'Floor', 'Share', 'Target'], rows);
});
