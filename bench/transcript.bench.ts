// Times the built product under a pty: from an input to the screen that answers it.
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import type { TestTerminal } from '../test/support/terminal.ts';
import { storeSession } from './support/stored-session.ts';

const RUNS = 5;

test.each([50, 5000, 50_000])('a transcript of %i turns', async (turns) => {
  const world = await createWorld();
  storeSession({ store: world.state, name: 'long', cwd: world.project, turns });
  await world.cli('ls');
  const samples: Record<string, number[]> = {};

  for (let run = 0; run < RUNS; run++) {
    let terminal: TestTerminal;
    const time = async (name: string, act: () => unknown, isDone: (screen: string) => boolean): Promise<void> => {
      const start = performance.now();
      await act();
      await terminal.until(() => isDone(terminal.screen()), name, { every: 1 });
      samples[name] = [...(samples[name] ?? []), performance.now() - start];
    };
    const shows = (text: string) => (screen: string) => screen.includes(text);
    const topTurn = (screen: string): string | undefined => /(?:Question|Answer) \d+/.exec(screen)?.[0];

    const open = (): void => {
      terminal = world.open(['attach', 'long'], { cols: 200, rows: 50 });
    };
    await time('open', open, shows(`Answer ${turns}.`));
    for (let page = 0; page < 10; page++) {
      const before = topTurn(terminal.screen());
      const hasMoved = (screen: string): boolean => topTurn(screen) !== before;
      await time('page up', () => terminal.press('pageup'), hasMoved);
    }
    const isRewrapped = (screen: string): boolean => /^\W*(\w+ )*gone through/m.test(screen);
    await time('resize', () => terminal.resize(140, 50), isRewrapped);
    await terminal.press('ctrl+end', 'ctrl+b', '/');
    await terminal.waitFor('Find:');
    await time('find the first turn', () => terminal.paste('question 1.'), shows('Question 1. Why'));
    await terminal.press('escape', 'ctrl+b', 'f');
    await terminal.waitFor('Find in all');
    await time('find in all', () => terminal.paste('answer 2.'), shows('Answer 2.'));
    await terminal.hangUp();
  }

  const median = (times: number[]): string => times.toSorted((a, b) => a - b)[times.length >> 1].toFixed(0);
  console.log(Object.entries(samples).map(([name, times]) => `${name}: ${median(times)} ms`));
});
