// Times a key's echo in one pane while the pane beside it takes in something huge.
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from 'vitest';
import { createWorld } from '../test/support/index.ts';
import { storeSession } from './support/stored-session.ts';

const PAUSE_BETWEEN_KEYS_MS = 20;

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
])('typing beside $name', async ({ name, text, ending }) => {
  const world = await createWorld();
  storeSession({ store: world.state, name: 'quiet', cwd: world.project, turns: 1 });
  storeSession({ store: world.state, name: 'busy', cwd: world.project, turns: 1, ending });
  world.model.on('Go', [{ text, pace: { characters: 4000, every: 20 } }]);
  const terminal = world.open(['attach', 'busy', 'quiet'], { cols: 200, rows: 50 });
  await terminal.waitFor(/Answer 1\..*Answer 1\./s);
  if (text) await world.cli('send', 'busy', 'Go');
  await terminal.press(...(text ? [] : ['ctrl+o']), 'ctrl+b', 'o');

  const times: number[] = [];
  while (times.length < 50 || !terminal.screen().includes('Finished.')) {
    const key = times.length % 2 === 0 ? '§' : 'backspace';
    const start = performance.now();
    await terminal.press(key);
    await terminal.until(() => terminal.screen().includes('§') === (key === '§'), 'the echo', { every: 1 });
    times.push(performance.now() - start);
    await sleep(PAUSE_BETWEEN_KEYS_MS);
  }
  times.sort((a, b) => a - b);
  const at = (share: number): string => times[Math.floor((times.length - 1) * share)].toFixed(0);
  console.log(`${name}: median ${at(0.5)} ms, p95 ${at(0.95)} ms, worst ${at(1)} ms`);
});
