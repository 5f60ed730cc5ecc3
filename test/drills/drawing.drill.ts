import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withChecksum } from '../../src/store/files.ts';
import { createWorld, Hold } from '../support/index.ts';
import { endServer } from './support/server.ts';

const say = (text) => ({ type: 'said', kind: 'text', text });
const call = (id, details) => ({ type: 'tool-called', id, call: { name: 'Edit', subject: 'a.txt', details } });
const finish = (id) => ({ type: 'tool-finished', id, result: { outcome: 'done', text: 'Done' } });

/** Whole lines that no drawing code expects. */
const UNDRAWABLE = [
  [say(null)],
  [call('tool', null), finish('tool')],
  [{ type: 'noticed', tone: 'info', text: {} }],
  [{ type: 'message-imported', entry: 'e', message: { id: 'm', text: 'Hi', origin: { kind: 'report', entries: 7 } } }],
];

test('a fault in drawing one item costs that item alone', async () => {
  const world = await createWorld();
  const { id } = await world.json('new', '--name', 'main');
  await endServer(world);
  const events = UNDRAWABLE.flatMap((item, index) => [...item, say(`After ${index}.`)]);
  const lines = events.map((event, index) => withChecksum({ ...event, seq: 100 + index, at: Date.now() }));
  appendFileSync(join(world.state, 'journals', id, '000000.jsonl'), lines.join(''));

  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 40 });
  await terminal.waitFor(new RegExp(UNDRAWABLE.map((_, index) => `✕ [^\\n]*draw.*After ${index}`).join('.*'), 's'));
  await terminal.submit('Still there?');
  await terminal.waitFor('Noted.');
});

test.each([
  ['quotes', '>'.repeat(20_000)],
  ['lists', '- '.repeat(20_000)],
  ['links', '['.repeat(20_000)],
  ['emphasis', '*a **b '.repeat(5000)],
])('%s nested thousands deep, streaming and whole, leave the UI answering', async (_, nested) => {
  const world = await createWorld();
  const hold = new Hold();
  world.model.on('Nest', [{ text: [`${nested} x\n\nHalf way.`, hold, '\n\nThe end.'] }]);
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main']);
  await terminal.waitFor('main');
  await terminal.submit('Nest');
  await terminal.waitFor('Half way.', { timeout: 20_000 });
  hold.release();
  await terminal.waitFor('The end.', { timeout: 20_000 });
  terminal.type('Still here');
  expect(await terminal.waitFor('❯ Still here')).toContain('Half way.');
});
