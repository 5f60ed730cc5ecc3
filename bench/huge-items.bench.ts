// Times a key's echo in one pane while the pane beside it takes in something huge.
import { afterAll, test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { delays, printTable, rounded } from './support/figures.ts';
import { SIZE } from './support/sides.ts';
import { storeSession } from './support/stored-session.ts';
import { timeKeys, whenShown } from './support/timing.ts';

const LEAST_KEYS = 50;
const rows: string[][] = [];

const fill = (unit: string, length: number): string => `${unit.repeat(length / unit.length)}\nFinished.`;
const toolEvents = (details: unknown[], text: string): unknown[] => [
  { type: 'tool-called', id: 'huge', call: { name: 'Tool', subject: 'huge', details } },
  { type: 'tool-finished', id: 'huge', result: { outcome: 'done', text } },
];
const lines = Array.from({ length: 10_000 }, (_, index) => `const value${index} = compute(${index});`);
const diff = { kind: 'diff', path: 'a.ts', before: lines.join('\n'), after: lines.join(' // checked\n') };

test.each([
  { name: 'a 1 MB reply', text: fill('Some **prose** to read.\n\n```ts\nconst total = sum(items);\n```\n\n', 1e6) },
  { name: 'a 1 MB line', text: fill('word ', 1e6) },
  { name: 'a 30 MB result', ending: toolEvents([], fill('a line of a long log\n', 3e7)) },
  { name: 'a 10,000-line diff', ending: toolEvents([diff], 'Finished.') },
  { name: 'a 1 MB paste', paste: fill('a pasted line\n', 1e6) },
])('typing beside $name', async ({ name, text, ending, paste }) => {
  const world = await createWorld();
  storeSession({ store: world.state, name: 'quiet', cwd: world.project, turns: 1 });
  storeSession({ store: world.state, name: 'busy', cwd: world.project, turns: 1, ending });
  world.model.on('Go', [{ text, pace: { characters: 4000, every: 20 } }]).on('a pasted line', ['Finished.']);
  const terminal = world.open(['attach', 'busy', 'quiet'], SIZE);
  await terminal.waitFor(/Answer 1\..*Answer 1\./s);

  const start = performance.now();
  const finished = whenShown(terminal, (screen) => screen.includes('Finished.'));
  if (paste) {
    terminal.paste(paste);
    await terminal.waitFor('Pasted');
  }
  if (text) terminal.type('Go');
  await terminal.press(ending ? 'ctrl+o' : 'enter', 'ctrl+b', 'o');
  const times = await timeKeys(terminal, (count) => count >= LEAST_KEYS && terminal.screen().includes('Finished.'));
  rows.push([name, delays(times), rounded((await finished) - start)]);
});

afterAll(() =>
  printTable(['Typing beside', 'Key to screen, ms: median / p95 / worst', 'Its end shows after, ms'], rows),
);
