import { appendFileSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Recorder } from '../../src/server/sessions/recorder.ts';
import { withChecksum } from '../../src/store/files.ts';
import { Journal } from '../../src/store/journal.ts';
import { scratchFolder } from '../support/scratch.ts';
import { stateAfter } from '../support/session.ts';

const said = (text, seq) => withChecksum({ type: 'said', kind: 'text', text, seq, at: seq });
const unknown = (seq) => withChecksum({ type: 'from-a-later-version', detail: [1], seq, at: seq });

function journalWith(...lines) {
  const folder = scratchFolder();
  const page = Journal.create(folder, stateAfter()).pathOf(0);
  appendFileSync(page, lines.join(''));
  return { folder, page };
}

test('a line of an unknown kind is kept and passed over, and its number is not used again', () => {
  const { folder, page } = journalWith(said('One', 1), unknown(2), said('Two', 3), unknown(4));
  const before = readFileSync(page, 'utf8');
  const { journal, state, damagedCopy } = Journal.open(folder);
  expect(damagedCopy).toBeUndefined();
  expect(journal.read(0).map(({ text }) => text)).toEqual(['One', 'Two']);
  expect(journal.stateBefore(state.items[1]).items).toEqual([state.items[0]]);

  new Recorder(journal, state, () => {}).record({ type: 'said', kind: 'text', text: 'Three' }, 5);
  expect(readFileSync(page, 'utf8').startsWith(before)).toBe(true);
  expect(Journal.open(folder).state.seq).toBe(5);
});

test('the repair of a torn page keeps it too', () => {
  const { folder, page } = journalWith(said('One', 1), unknown(2), said('Torn', 3).slice(0, 20));
  expect(Journal.open(folder).damagedCopy).toBeDefined();
  expect(readFileSync(page, 'utf8').endsWith(said('One', 1) + unknown(2))).toBe(true);
  expect(Journal.open(folder)).toMatchObject({ damagedCopy: undefined, state: { seq: 2 } });
});
