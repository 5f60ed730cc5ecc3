import { expect, test } from 'vitest';
import { claudeSays, userSays } from '../../../../support/session.ts';
import { numbered, openTranscript, turns } from './harness.ts';

const pagesFetched = (pane) => pane.calls.filter(([method]) => method === 'page').map(([, { page }]) => page);
const delta = (text) => ({ type: 'delta', kind: 'text', text });

test('fills from the top, then follows the end', () => {
  const pane = openTranscript(turns(1), { height: 5 });
  expect(pane.lines()).toEqual(['❯ Question 1.', '', 'Answer 1.', '', '']);
  pane.receive(...userSays('More'), delta('One\n\nTwo'));
  expect(pane.lines()).toEqual(['❯ More', '', 'One', '', 'Two']);
});

test('a frame in which nothing changed has the very same rows', () => {
  const pane = openTranscript(turns(5));
  const { rows } = pane.draw();
  for (const [index, row] of pane.draw().rows.entries()) expect(row).toBe(rows[index]);
});

test('stays put while a reply streams and ends, and says that there is more', () => {
  const pane = openTranscript(userSays('Go'));
  const text = numbered(30, 'Paragraph').join('\n\n');
  pane.receive(delta(text));
  pane.press('pageup');
  const before = pane.screen();
  expect(before).toContain('More below');
  pane.receive(delta('\n\nLast'));
  expect(pane.screen()).toBe(before);
  pane.receive(...claudeSays(`${text}\n\nLast`), { type: 'page-turned' });
  expect(pane.screen()).toBe(before);
  pane.click('More below');
  expect(pane.lines().at(-1)).toBe('Last');
});

test('stays on the same words through any resizing', () => {
  const pane = openTranscript(claudeSays(numbered(300, 'word').join('-').replaceAll('word ', ' w')));
  pane.press('pageup', 'pageup');
  const before = pane.screen();
  const [word] = before.split(' ');
  for (const width of [13, 77, 21, 9, 55]) {
    pane.size.width = width;
    expect(pane.lines()[0]).toContain(word);
  }
  pane.size.width = 40;
  expect(pane.screen()).toBe(before);
});

test('scrolling back to the end follows it again', () => {
  const pane = openTranscript(turns(9));
  pane.mouse('wheel-up');
  pane.mouse('wheel-down');
  pane.receive(...claudeSays('New'));
  expect(pane.lines().at(-1)).toBe('New');
});

test('scrolls over the edge of a page that has yet to arrive, missing no row', async () => {
  const pane = openTranscript(turns(25));
  const seen = new Set();
  for (let presses = 0; presses < 14; presses++) {
    for (const line of (await pane.load()).split('\n')) if (line.startsWith('Answer')) seen.add(line);
    pane.press('pageup');
  }
  expect(seen.size).toBe(25);
  expect(pane.lines()[0]).toBe('❯ Question 1.');
});

test('opens from the last page, and jumps without loading the pages between', async () => {
  const pane = openTranscript(turns(505));
  await pane.load();
  expect(pagesFetched(pane)).toEqual([]);
  pane.transcript.reveal({ page: 7, itemId: 'message:Question 75.' });
  expect(await pane.load()).toMatch(/^\n❯ Question 75\./);
  expect(pagesFetched(pane)).toEqual([7]);
});

test('gives exactly the rows asked for at every size', () => {
  const pane = openTranscript(turns(8));
  for (const keys of [[], ['pageup'], ['[', 'v', 'k'], ['?', 'a']]) {
    if (keys[0] === '[') pane.transcript.enterCopyMode();
    pane.press(...keys);
    for (const width of [0, 1, 2, 3, 40])
      for (const height of [0, 1, 2, 10]) {
        Object.assign(pane.size, { width, height });
        expect(pane.draw().rows).toHaveLength(height);
      }
  }
});
