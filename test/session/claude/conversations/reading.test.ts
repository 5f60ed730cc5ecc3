import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readEntries, readTail } from '../../../../src/session/claude/conversations/entries.ts';
import { describeConversation, listConversations } from '../../../../src/session/claude/conversations/list.ts';
import { runningClaudes } from '../../../../src/session/claude/conversations/running.ts';
import { prompt, reply, turns, writeConversation } from '../../../support/conversation.ts';
import { scratchFolder } from '../../../support/scratch.ts';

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
    const hasOne = ({ length }) => length > 0;
    const long = await readTail(write(turns(1000)), hasOne);
    expect(long.isWhole).toBe(false);
    expect(long.entries.length).toBeLessThan(200);
    const huge = await readTail(write([...turns(2000), prompt('x'.repeat(300_000))]), hasOne);
    expect(huge.entries.at(-1).body.text).toHaveLength(300_000);
    expect(await readTail(write(turns(1)), () => false)).toMatchObject({ isWhole: true, entries: { length: 2 } });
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
    expect((await describeConversation(write(entries)))?.title).toBe(title);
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
    for await (const { title } of listConversations({ HOME }, '/my shop')) titles.push(title);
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
  expect(await runningClaudes({ HOME })).toEqual([{ pid: process.pid, conversation: 'live' }]);
});
