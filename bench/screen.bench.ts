// Times what a user does to panes and transcripts, as the history grows.
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { writeConversation } from './support/conversation.ts';
import { printMedians, Samples } from './support/figures.ts';
import { SIZE } from './support/sides.ts';
import { storeSession } from './support/stored-session.ts';
import { showing, timeAction, whenShown } from './support/timing.ts';
import { memoryOf } from './support/usage.ts';

const RUNS = 5;

test('the screen', async () => {
  const columns = {};
  for (const turns of [50, 5000, 50_000]) {
    columns[`${turns} turns`] = new Samples();
    for (let run = 0; run < RUNS; run++) await measure(turns, columns[`${turns} turns`]);
  }
  printMedians('ms', columns);
});

async function measure(turns: number, samples: Samples): Promise<void> {
  const world = await createWorld();
  storeSession({ store: world.state, name: 'long', cwd: world.project, turns });
  storeSession({ store: world.state, name: 'short', cwd: world.project, turns: 2 });
  await world.cli('ls');
  const showsEnd = showing(`Answer ${turns}.`);
  const start = performance.now();
  const terminal = world.open(['attach', 'long'], SIZE);
  samples.add('Launch and open', (await whenShown(terminal, showsEnd)) - start);
  const time = async (name: string, act: () => unknown, isShown: (screen: string) => boolean): Promise<void> =>
    samples.add(name, await timeAction(terminal, act, isShown));
  const prefixed = (key: string) => () => terminal.press('ctrl+b', key);
  const topTurn = (screen: string): string | undefined => /(?:Question|Answer) \d+/.exec(screen)?.[0];
  const hasTwoPanes = (screen: string): boolean => /❯.*│ ❯\s*\n.*$/.test(screen);

  for (let page = 0; page < 10; page++) {
    const before = topTurn(terminal.screen());
    const hasMoved = (screen: string): boolean => topTurn(screen) !== before;
    await time('Page up', () => terminal.press('pageup'), hasMoved);
  }
  const isRewrapped = (screen: string): boolean => /^\W*(\w+ )*gone through/m.test(screen);
  await time('Resize', () => terminal.resize(140, 50), isRewrapped);
  await time('Go to the start', () => terminal.press('ctrl+home'), showing('Question 1. Why'));
  await terminal.press('ctrl+end');
  await time('Switch session', () => terminal.press('alt+2'), showing('Question 1. Why'));
  await time('Switch back', () => terminal.press('alt+1'), showsEnd);
  await time('Split, with a new session', prefixed('%'), showing('Type a message'));
  await terminal.press('ctrl+b', 'o');
  await time('Zoom', prefixed('z'), (screen) => !hasTwoPanes(screen));
  await terminal.press('ctrl+b', '/');
  await time('Find the first turn', () => terminal.paste('question 1.'), showing('Question 1. Why'));
  await terminal.press('escape', 'ctrl+end', 'ctrl+b', 'f');
  await terminal.waitFor('Find in all');
  await time('Find in all sessions', () => terminal.paste('answer 3.'), showing('Answer 3.'));
  samples.add('Client and server, MB', memoryOf([terminal.pid, world.serverPid()]));

  const conversation = writeConversation(world, turns);
  await samples.time('Import from Claude Code', () => world.cli('new', '--resume', conversation));
  await world.dispose();
}
