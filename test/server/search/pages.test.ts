import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { findInResult, PIECE_BYTES, readPiece } from '../../../src/server/search/long-results.ts';
import { matchingPages, newestHits } from '../../../src/server/search/transcript.ts';
import { Recorder } from '../../../src/server/sessions/recorder.ts';
import { Journal } from '../../../src/store/journal.ts';
import { printable } from '../../../src/text/printable.ts';
import { stateAfter } from '../../support/session.ts';

const folder = mkdtempSync(join(tmpdir(), 'mullion-search-'));
const session = new Recorder(Journal.create(folder, stateAfter()), stateAfter(), () => {});
const signal = new AbortController().signal;
const say = (text) => session.record({ type: 'said', kind: 'text', text });

beforeAll(() => {
  say('A long lead that will not all fit before the "Größe\\" (1) of it\nand more');
  session.record({ type: 'tool-called', id: 'log', call: { name: 'Bash', subject: 'cat log', details: [] } });
  session.record({
    type: 'tool-finished',
    id: 'log',
    result: { outcome: 'done', text: `${'hay '.repeat(9000)}needle` },
  });
  for (let count = 1; count <= 400; count++) say(`Filler ${count}`);
});
afterAll(() => rmSync(folder, { recursive: true }));

async function scan(query, options) {
  const found = [];
  const defaults = { query, from: session.state.page, direction: -1, readsLongResults: true, signal };
  for await (const { page, inLongResults } of matchingPages(session, { ...defaults, ...options }))
    found.push([page, ...inLongResults.keys()]);
  return found;
}

test('a query is plain text in any case, whatever JSON makes of it', async () => {
  expect(await scan('"GRÖßE\\" (1)')).toEqual([[0]]);
  expect(await scan('.*')).toEqual([]);
});

test('the words of the journal’s own format match nothing', async () => {
  expect(await scan('"seq"')).toEqual([]);
});

test('goes either way, and stops when it is no longer wanted', async () => {
  expect(await scan('filler', { from: 2, direction: 1 })).toEqual([[2], [3]]);
  expect(await scan('filler', { signal: AbortSignal.abort() })).toEqual([]);
});

test('looks past the start of a long result', async () => {
  expect(await scan('needle')).toEqual([[0, 'log']]);
  expect(await scan('needle', { readsLongResults: false })).toEqual([]);
  expect(await newestHits(session, 'needle', signal)).toMatchObject([
    { itemId: 'log', excerpt: '…hay hay hay hay hay needle' },
  ]);
});

test.each(['日本語', '\r\n', 'needle'])('%j is whole where it straddles two pieces of a result', async (straddler) => {
  const [path, text] = [join(folder, 'result.txt'), `${'x'.repeat(PIECE_BYTES - 1)}${straddler}.`];
  writeFileSync(path, text);
  const first = await readPiece(path, 0);
  const second = await readPiece(path, first.next);
  expect([printable(first.text) + printable(second.text) === printable(text), second.next]).toEqual([true, null]);
  expect(await findInResult(path, straddler, signal)).toContain(`x${straddler}.`);
});

test('hits are the newest few, each with the words around it', async () => {
  const hits = await newestHits(session, 'filler', signal);
  expect([hits.length, hits[0].excerpt]).toEqual([50, 'Filler 400']);
  const [{ excerpt }] = await newestHits(session, 'größe', signal);
  expect(excerpt).toBe('…all fit before the "Größe\\" (1) of it and more');
});
