import { expect, test } from 'vitest';
import { claudeSays } from '../../../../support/session.ts';
import { openTranscript, toolEvents, turns } from './harness.ts';

const marked = (pane, color) =>
  pane
    .draw()
    .rows.flatMap(({ spans }) =>
      spans.filter(({ style }) => style?.inverse && style.underline && style.color === color),
    );
const cursorLine = (pane) => pane.lines()[pane.draw().cursor.y];

async function search(pane, query) {
  pane.draw();
  pane.transcript.search();
  pane.press(...query, 'enter');
  await pane.load();
}

test('steps through matches on any page, fetching only theirs', async () => {
  const pane = openTranscript(turns(405));
  await search(pane, 'SWER 35');
  expect(cursorLine(pane)).toBe('Answer 359.');
  for (let step = 0; step < 10; step++) {
    pane.press('n');
    await pane.load();
  }
  expect(cursorLine(pane)).toBe('Answer 35.');
  expect(pane.calls.filter(([method, { page }]) => method === 'page' && page > 5 && page < 30)).toEqual([]);
  pane.press('n');
  expect(await pane.load()).toContain('No more matches');
  pane.press('N');
  await pane.load();
  expect(cursorLine(pane)).toBe('Answer 350.');
  expect(marked(pane, undefined).map(({ text }) => text)).toEqual(['swer 35']);
});

test('opens the folded item that holds a match', async () => {
  const pane = openTranscript([
    ...toolEvents('t', { name: 'Read', subject: 'a' }, { text: 'hay\nneedle (1)' }),
    ...turns(30),
  ]);
  await search(pane, 'needle (');
  expect(cursorLine(pane)).toBe('  │ needle (1)');
});

test('fetches a long result whose match lies past its start', async () => {
  const methods = {
    nextMatch: () => ({ page: 0, inLongResults: ['t'] }),
    resultPiece: () => ({ text: 'hay\nneedle', next: null }),
  };
  const pane = openTranscript(toolEvents('t', { name: 'Read', subject: 'a' }, { text: 'hay', fullLength: 10 }), {
    methods,
  });
  await search(pane, 'needle');
  expect(cursorLine(pane)).toBe('  │ needle');
});

test('marks a match that was wrapped', async () => {
  const pane = openTranscript(claudeSays('- some long phrase here'), { width: 12 });
  await search(pane, 'long phrase');
  expect(marked(pane, 'magenta').map(({ text }) => text)).toEqual(['long', 'phrase']);
});

test('says when there is none, and leaves the view alone', async () => {
  const pane = openTranscript(turns(30));
  await search(pane, 'zebra');
  expect(pane.screen()).toMatch(/Answer 30\.\n.*No matches/);
});

test('a match picked from all sessions opens as a search', async () => {
  const pane = openTranscript(turns(100));
  pane.transcript.reveal({ page: 2, itemId: 'message:Question 25.', query: 'question' });
  await pane.load();
  await pane.load();
  expect(cursorLine(pane)).toBe('❯ Question 25.');
});
