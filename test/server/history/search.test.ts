import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { searchHistory } from '../../../src/server/history/search.ts';
import { conversations } from '../../../src/session/claude/conversations/index.ts';
import { call, linesOf, prompt, reply, result, turns, writeConversation } from '../../support/conversation.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { sessionInfo } from '../../support/session.ts';

function history() {
  const HOME = scratchFolder();
  const known = {};
  const sessions = { agent: { conversations }, store: { state: { sessions: known } }, list: () => [] };
  let time = 0;
  /** Each is newer than the last. With a name, it belongs to a closed session. */
  const add = (entries, name) => {
    const { id, path } = writeConversation(HOME, '/shop', entries);
    utimesSync(path, ++time, time);
    if (name) known[id] = sessionInfo({ id, name, conversation: id, closed: true });
    return { id, path, describe: () => conversations.find({ HOME }, id).describe() };
  };
  const search = (query) => searchHistory(sessions, query, '/shop', { HOME });
  return { add, search, titles: async (query) => (await search(query)).rows.map(({ title }) => title) };
}

test('a word is found wherever the user or Claude said it, after the titles that have it', async () => {
  const { add, titles } = history();
  add([prompt('Zebra crossing')]);
  add([prompt('Asked'), ...turns(50), prompt('And the\n"ZEBRAS"? Ärger'), ...turns(50)]);
  add([prompt('Answered'), reply('A zebra.'), reply('A yak.'), ...turns(50)]);
  add([
    prompt('Only a tool'),
    call('one', 'Bash', { command: 'zebra' }),
    result('one', [{ type: 'text', text: 'zebra' }]),
  ]);
  expect(await titles('zebra')).toEqual(['Zebra crossing', 'Answered', 'Asked']);
  expect(await titles('yak zebra answered')).toEqual(['Answered']);
  expect(await titles('"zebras" ärger')).toEqual(['Asked']);
  expect(await titles('parentUuid')).toEqual([]);
});

test('a file is followed as it grows, through a line that was half written, and when it is replaced', async () => {
  const { add, titles } = history();
  const { path } = add([prompt('Live'), ...turns(3)]);
  const [line] = linesOf([reply('A zebra.')]);
  appendFileSync(path, line.slice(0, 90));
  expect(await titles('zebra')).toEqual([]);
  appendFileSync(path, `${line.slice(90)}\n`);
  expect(await titles('zebra')).toEqual(['Live']);
  writeFileSync(path, linesOf([prompt('New'), reply('A yak.')]).join('\n'));
  expect([await titles('zebra'), await titles('yak')]).toEqual([[], ['New']]);
});

test('a search answers with what it has before a long file is read, and the next goes on from there', async () => {
  const { add, search } = history();
  const bulk = Array.from({ length: 20 }, () => result('one', 'é'.repeat(500_000)));
  const long = add([prompt('Long'), ...bulk, reply(`${'Far in. '.repeat(20)}A zebra at last.`)]);
  add([prompt('Short'), reply('A zebra.')]);
  expect(await search('zebra')).toMatchObject({ isWhole: false, rows: [{ title: 'Short' }] });
  expect(await search('zebra')).toMatchObject({ isWhole: true, rows: [{}, { title: 'Long', matchedWord: 'zebra' }] });
  const { text } = await (await long.describe()).excerptWith('zebra');
  expect(text).toMatch(/^….{30}zebra at last\.$/);
});

test('the sessions that rewinds kept take one row, and each can still be found', async () => {
  const { add, search } = history();
  const kept = Array.from({ length: 20 }, (_, index) =>
    add([prompt('Hi'), reply(`try-${index}.`)], 'main-before-rewind'),
  );
  add([prompt('Hi')], 'main');
  expect((await search('')).rows).toMatchObject([{ title: 'main' }, { closed: kept[19].id, earlier: 19 }]);
  expect((await search('try-7.')).rows).toMatchObject([{ closed: kept[7].id }]);
  expect((await search('rewind')).rows).toHaveLength(20);
});
