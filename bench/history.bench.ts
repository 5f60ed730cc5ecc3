// Times the history picker and an import under a pty, and how long an import keeps the server's other work waiting.
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, test } from 'vitest';
import { connect } from '../test/drills/support/server.ts';
import { createWorld } from '../test/support/index.ts';
import { writeConversation } from './support/conversation.ts';
import { printMedians, Samples } from './support/figures.ts';
import { whenShown } from './support/timing.ts';

const RUNS = [1, 2, 3];
const imports = { 50: new Samples(), 5000: new Samples(), 50000: new Samples() };
const picker = new Samples();

describe.each(RUNS)('run %i', () => {
  test.each(Object.keys(imports))('importing %s turns', async (turns) => {
    const samples: Samples = imports[turns];
    const world = await createWorld();
    const id = writeConversation(world, Number(turns));
    const { terminal, time } = await attach(world, samples);
    await terminal.press('ctrl+b', 'h');
    await terminal.waitFor('History');
    terminal.paste(id);
    await terminal.waitFor('▸ Question 1.');
    const client = await connect(world);

    const start = performance.now();
    const isOpen = (screen: string): boolean => !screen.includes('History') && screen.includes(`Answer ${turns}.`);
    await time('Enter to the last turn', () => terminal.press('enter'), isOpen);
    let [longest, isImporting] = [0, true];
    while (isImporting) {
      const asked = performance.now();
      isImporting = (await client.request('list', {})).some(({ info }) => info.isImporting);
      longest = Math.max(longest, performance.now() - asked);
      await sleep(5);
    }
    samples.add('Enter to the whole transcript', performance.now() - start);
    samples.add('Longest wait for the server meanwhile', longest);
  });

  test('the picker', async () => {
    const world = await createWorld();
    const last = writeConversation({ ...world, project: '/elsewhere' }, 20);
    for (let made = 1; made < 3000; made++) writeConversation(world, 20);
    const { terminal, time } = await attach(world, picker);
    const shows = (text: string) => (screen: string) => screen.includes(text);
    await time('Open', () => terminal.press('ctrl+b', 'h'), shows('Question 1.'));
    await time('First search through all', () => terminal.paste(last), shows('/elsewhere'));
    await time('First search of all that was said', () => terminal.type('z'), shows('No conversation'));
    await time('A later search', () => terminal.press('backspace'), shows('/elsewhere'));
  });
});

afterAll(() => {
  printMedians('Turns (ms)', imports);
  printMedians('History picker (ms)', { '3,000 conversations': picker });
});

async function attach(world: Awaited<ReturnType<typeof createWorld>>, samples: Samples) {
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'Hello', '--wait');
  const terminal = world.open(['attach', 'main'], { cols: 200, rows: 50 });
  await terminal.waitFor('Noted.');
  const time = async (name: string, act: () => unknown, isDone: (screen: string) => boolean): Promise<void> => {
    const [start, shown] = [performance.now(), whenShown(terminal, isDone)];
    await act();
    samples.add(name, (await shown) - start);
  };
  return { terminal, time };
}
