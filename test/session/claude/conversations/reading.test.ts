import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseEntry } from '../../../../src/session/claude/conversations/entries.ts';
import { conversations } from '../../../../src/session/claude/conversations/index.ts';
import { readHeader } from '../../../../src/session/claude/conversations/list.ts';
import { readFrom, readTail } from '../../../../src/session/claude/conversations/parser.ts';
import { prompt, reply, turns, writeConversation } from '../../../support/conversation.ts';
import { scratchFolder } from '../../../support/scratch.ts';

const readEntries = (path) => readFrom(path, parseEntry);
const write = (entries) => writeConversation(scratchFolder(), '/shop', entries).path;

describe('a file', () => {
  test('is read past damage, subagents and lines of unknown kinds', async () => {
    const junk = ['{"parentUuid":"torn', '\0\0', '["parentUuid"]', '{"type":"new-kind"}', ''];
    const path = write([prompt('One'), ...junk, prompt('Aside', { isSidechain: true }), prompt('Two')]);
    expect((await readEntries(path)).map(({ body }) => body.text)).toEqual(['One', 'Two']);
  });

  test('keeps a long line whole, with its wide characters and line separators', async () => {
    const text = '日本語\u2028🙂'.repeat(50_000);
    expect((await readEntries(write([prompt(text)])))[0].body.text).toBe(text);
  });

  test('is read from its end only as far as needed, even behind one huge entry', async () => {
    const long = await readTail(write(turns(1000)), parseEntry);
    expect(long.isWhole).toBe(false);
    expect(long.lines.length).toBeLessThan(200);
    const huge = await readTail(write([...turns(2000), prompt('x'.repeat(300_000))]), parseEntry);
    expect(huge.lines.at(-1).body.text).toHaveLength(300_000);
    expect(await readTail(write(turns(1)), parseEntry, () => false)).toMatchObject({
      isWhole: true,
      lines: { length: 2 },
    });
  });
});

describe('the list', () => {
  const clear = prompt('<command-name>/clear</command-name>');
  const label = (type, field) => JSON.stringify({ type, ...field });
  const [named, guessed] = [label('custom-title', { customTitle: 'Mine' }), label('ai-title', { aiTitle: 'Guess' })];

  test.each([
    ['the first message that is no command', [clear, prompt('Fix\nthe cart'), prompt('Thanks')], 'Fix the cart'],
    ['a command, where there is nothing else', [clear], '/clear'],
    ['Claude’s name for it', [prompt('Hi'), guessed], 'Guess'],
    ['the user’s name before Claude’s', [prompt('Hi'), named, guessed], 'Mine'],
    ['nothing, where nothing was said', [named, reply('Hello')], undefined],
  ])('takes as a title %s', async (_, entries, title) => {
    expect((await readHeader(write(entries)))?.title).toBe(title);
  });

  test('has the folder’s own first, then the newest, and nothing that is not a conversation', async () => {
    const HOME = scratchFolder();
    for (const [time, cwd] of ['/my shop', '/my shop', '/other', '/other'].entries()) {
      const { path } = writeConversation(HOME, cwd, [prompt(`${cwd} ${time}`)]);
      utimesSync(path, time, time);
      writeFileSync(join(dirname(path), 'notes.jsonl'), '');
      mkdirSync(join(dirname(path), `${crypto.randomUUID()}.jsonl`));
    }
    const titles = [];
    for await (const { title } of conversations.list({ HOME }, '/my shop')) titles.push(title);
    expect(titles).toEqual(['/my shop 1', '/my shop 0', '/other 3', '/other 2']);
  });
});

test('a registration counts only while its own process lives', async () => {
  const HOME = scratchFolder({
    '.claude/sessions/1.json': JSON.stringify({ pid: process.pid, sessionId: 'live' }),
    '.claude/sessions/2.json': JSON.stringify({ pid: process.pid, sessionId: 'id used again', procStart: '1' }),
    '.claude/sessions/3.json': JSON.stringify({ pid: 2 ** 30, sessionId: 'dead' }),
    '.claude/sessions/4.json': '{"pid":',
  });
  expect(await conversations.listOpen({ HOME })).toEqual([{ pid: process.pid, conversation: 'live' }]);
});
