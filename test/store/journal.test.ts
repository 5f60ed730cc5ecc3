import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Recorder } from '../../src/server/sessions/recorder.ts';
import { fold } from '../../src/session/fold.ts';
import { Journal } from '../../src/store/journal.ts';
import { SEED } from '../drills/support/seed.ts';
import { scratchFolder } from '../support/scratch.ts';
import { claudeSays, sessionInfo, stateAfter } from '../support/session.ts';
import { histories } from './events.ts';

const asStored = (state) => JSON.parse(JSON.stringify({ ...state, stream: undefined }));

/** Records the events as a server does, with a client that hears each one over the wire. */
function record(root, events) {
  const folder = mkdtempSync(join(root, 'journal-'));
  const heard = { state: stateAfter(), states: [stateAfter()], items: new Map() };
  const recorder = new Recorder(Journal.create(folder, heard.state), heard.state, (event) => {
    heard.state = fold(heard.state, JSON.parse(JSON.stringify(event)));
    if (event.type !== 'delta') heard.states.push(heard.state);
    for (const item of heard.state.items) heard.items.set(item.id, item);
  });
  for (const event of events) recorder.record(event);
  return { folder, recorder, heard, page: recorder.journal.pathOf(0) };
}

test('replay from disk equals the live state and a client’s, on every page', { tags: 'slow' }, async () => {
  const root = scratchFolder();
  const property = fc.property(histories(700), (events) => {
    const { folder, recorder, heard } = record(root, events);
    const { journal, state, damagedCopy } = Journal.open(folder);
    expect(damagedCopy).toBeUndefined();
    expect(asStored(state)).toEqual(asStored(recorder.state));
    expect(heard.state).toEqual(recorder.state);
    const reopened = new Recorder(journal, state, () => {});
    const pages = Array.from({ length: state.page + 1 }, (_, page) => reopened.page(page));
    expect(pages.flat()).toEqual([...heard.items.values()]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 25 });
});

test('a journal that is cut at any byte opens as it stood at its last whole line', { tags: 'slow' }, async () => {
  const root = scratchFolder();
  const property = fc.property(histories(30), fc.nat(), (events, at) => {
    const { folder, heard, page } = record(root, events);
    const bytes = readFileSync(page);
    const kept = bytes.subarray(0, at % bytes.length);
    writeFileSync(page, kept);
    // A line that lacks only its line break is whole.
    const lines = `${bytes.subarray(0, kept.length + 1)}`.split('\n').length - 1;
    const { state, damagedCopy } = Journal.open(folder, sessionInfo());
    expect(asStored(state)).toEqual(asStored(heard.states[Math.max(0, lines - 1)]));
    if (kept.at(-1) !== 10) expect(readFileSync(damagedCopy)).toEqual(kept);
    expect(Journal.open(folder).damagedCopy).toBeUndefined();
  });
  await fc.assert(property, { seed: SEED, numRuns: 100 });
});

test('a changed byte anywhere is noticed, and costs two lines at most', { tags: 'slow' }, async () => {
  const root = scratchFolder();
  const property = fc.property(histories(30), fc.nat(), fc.integer({ min: 1, max: 255 }), (events, at, change) => {
    const { folder, recorder, page } = record(root, events);
    const bytes = readFileSync(page);
    bytes[at % bytes.length] ^= change;
    writeFileSync(page, bytes);
    const { state, damagedCopy } = Journal.open(folder, sessionInfo());
    expect(readFileSync(damagedCopy).equals(bytes)).toBe(true);
    const said = ({ items }) => items.filter(({ kind }) => kind === 'text').length;
    expect(said(state)).toBeGreaterThanOrEqual(said(recorder.state) - 2);
  });
  await fc.assert(property, { seed: SEED, numRuns: 100 });
});

test('a damaged digit in the version is damage, and not a newer format', () => {
  const { folder, page } = record(scratchFolder(), claudeSays('Hello'));
  writeFileSync(page, readFileSync(page, 'utf8').replace(/"version":\d/, '"version":9'));
  expect(Journal.open(folder, sessionInfo()).state.items).toMatchObject([{ text: 'Hello' }]);
});

test('an older page that is damaged says so where its lines are missing', () => {
  const events = Array.from({ length: 200 }, (_, index) => claudeSays(`Reply ${index}.`)).flat();
  const { recorder, page } = record(scratchFolder(), events);
  writeFileSync(page, readFileSync(page, 'utf8').replace('Reply 5.', 'Reply 6.'));
  const texts = recorder.page(0).map(({ text }) => text);
  expect(texts.slice(4, 7)).toEqual(['Reply 4.', 'Reply 6.', 'Reply 7.']);
  expect(texts.at(-1)).toContain(`${page} is damaged`);
});
