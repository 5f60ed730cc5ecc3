import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Recorder } from '../../src/server/sessions/recorder.ts';
import { excerptsIn, parseEntry } from '../../src/session/claude/conversations/entries.ts';
import { mayHaveText, parseLines } from '../../src/session/claude/conversations/parser.ts';
import { translate } from '../../src/session/claude/stream/translate.ts';
import { taskFiles } from '../../src/session/claude/tasks/files.ts';
import { finalReply, followWork, startWork } from '../../src/session/delegated-work.ts';
import { itemsMarkdown } from '../../src/session/markdown.ts';
import { matchingText } from '../../src/session/search.ts';
import { mustWaitForTurn } from '../../src/session/turn.ts';
import { Journal } from '../../src/store/journal.ts';
import { RELEASE } from '../gate/samples.ts';
import { call, linesOf, prompt, reply } from '../support/conversation.ts';
import { scratchFolder } from '../support/scratch.ts';
import { foldEvents, stateAfter, userSays } from '../support/session.ts';

const NARRATION = [{ type: 'thinking', thinking: 'Two ways.', signature: 'Eg0KC0IJbmFycmF0aW9u' }];
const THOUGHT = [{ type: 'thinking', thinking: 'Hmm.', signature: Buffer.from('narration').toString('base64') }];

const note = (text, rest) => prompt([{ type: 'text', text }], { isSynthetic: true, ...rest });
const CONTINUE = note('Output token limit hit. Resume directly.');
const hear = (state, ...messages) => messages.reduce((now, raw) => foldEvents(now, translate(raw, now)), state);
const inTurn = (...messages) => hear(stateAfter(userSays('Go')), ...messages);
const replyAt = (state, result) => translate({ type: 'result', result }, state).at(-1).reply.text;
const kinds = ({ items }) => items.map(({ kind }) => kind);

describe('narration', () => {
  const lines = linesOf([reply(THOUGHT), reply(NARRATION)]);

  test('is exported and searched as text', () => {
    const state = inTurn(reply(THOUGHT), reply(NARRATION));
    expect(kinds(state)).toEqual(['message', 'thinking', 'text']);
    expect(itemsMarkdown(state.items, undefined, 0)).toMatch(/^Two ways\.$/m);
  });

  test('is among the words that a search of history reads, and thinking is not', () => {
    expect(parseLines(lines.filter(mayHaveText), parseEntry).flatMap(excerptsIn)).toEqual([
      { isUsers: false, text: 'Two ways.' },
    ]);
  });

  test("is in an agent's conversation", async () => {
    const path = join(scratchFolder(), 'agent.jsonl');
    writeFileSync(path, `${lines.join('\n')}\n`);
    expect((await taskFiles.readConversation({ outputFile: path }, undefined, 0)).value.entries).toEqual([
      { kind: 'text', text: 'Two ways.' },
    ]);
  });
});

describe('a reply', () => {
  test('is joined across a cut, whatever thinking comes between', () => {
    expect(replyAt(inTurn(reply('ab'), CONTINUE, reply(THOUGHT), reply('c')), 'c')).toBe('abc');
  });

  test('goes on in a new paragraph only after a whole sentence and a lost connection', () => {
    const lost = note('Your response above was cut off mid-stream. Resume directly.');
    expect(replyAt(inTurn(reply('One.'), lost, reply('Two.')), 'Two.')).toBe('One.\n\nTwo.');
    expect(replyAt(inTurn(reply('React.'), CONTINUE, reply('Component')), 'Component')).toBe('React.Component');
  });

  test('leaves out what came before a tool call, or before a Stop hook asked for more', () => {
    expect(replyAt(inTurn(reply('ab'), CONTINUE, call('t', 'Read', {}), reply('c')), 'c')).toBe('c');
    expect(replyAt(inTurn(reply('First.'), note('Stop hook feedback'), reply('Second.')), 'Second.')).toBe('Second.');
  });

  test('is whole when a page turns in the middle of it', () => {
    const turned = foldEvents(inTurn(reply('ab')), [{ type: 'page-turned' }]);
    expect(replyAt(hear(turned, CONTINUE, reply('c')), 'c')).toBe('abc');
  });

  test('of a command is not shown again when Claude Code repeats it', () => {
    const output = reply('Set model', { uuid: 'a' });
    output.message.model = '<synthetic>';
    expect(kinds(inTurn(output, output))).toEqual(['message', 'text']);
  });
});

describe('what Claude Code retracts', () => {
  const dropped = [reply('Wrong.', { uuid: 'a' }), call('t', 'Read', { file_path: 'wrong' }, { uuid: 'b' })];

  test.each([
    reply('Right.', { supersedes: ['a', 'b', 'unknown'] }),
    note('Retry.', { retracted_message_uuids: ['a', 'b'] }),
    { type: 'system', subtype: 'model_refusal_fallback', content: 'Switched.', retracted_message_uuids: ['a', 'b'] },
  ])('is gone from search and export after a message of type $type', (message) => {
    const { items } = inTurn(...dropped, message, message);
    expect(items.filter((item) => matchingText(item, /wrong/gi))).toEqual([]);
    expect(itemsMarkdown(items, undefined, 0)).not.toMatch(/wrong/i);
  });

  test('is no longer the end of the conversation', () => {
    expect(inTurn(...dropped, note('Retry.', { uuid: 'c', retracted_message_uuids: ['a', 'b'] })).lastEntry).toBe('c');
  });

  test('is gone from a page that had been stored', () => {
    const start = stateAfter();
    const session = new Recorder(Journal.create(scratchFolder(), start), start, () => {});
    for (const event of userSays('Go')) session.record(event);
    let count = 0;
    const say = () => session.record({ type: 'said', kind: 'text', text: 'Words', entry: `${++count}` });
    while (session.state.page === 0) say();
    session.record({ type: 'retracted', entries: [`${count}`] });
    expect(session.page(0).at(-1).kind).toBe('retracted');
    while (session.state.page === 1) say();
    expect(session.journal.read(0).at(-1).kind).toBe('retracted');
  });
});

describe('a turn of its own', () => {
  /** Those that stay held, where an id that has `wait` needs its own turn. */
  function heldOf(turn, ids, held) {
    const queue = ids.map((id) => ({ id, text: id, origin: { kind: 'user' }, needsOwnTurn: id.includes('wait') }));
    return ids.filter((id) => mustWaitForTurn({ turn, queue }, id, (other) => held.includes(other)));
  }

  test('waits for the running turn, which typed words still join', () => {
    expect(heldOf({}, ['wait', 'typed'], ['wait'])).toEqual(['wait']);
  });

  test('waits for words that have passed it, and keeps words back until it has started', () => {
    expect(heldOf(undefined, ['wait', 'typed'], ['wait'])).toEqual(['wait']);
    expect(heldOf(undefined, ['wait', 'typed'], ['typed'])).toEqual(['typed']);
  });

  test('is not passed when it is a command itself, since what follows /clear waits for that', () => {
    expect(heldOf({}, ['/wait', 'typed'], ['/wait'])).toEqual(['/wait', 'typed']);
  });

  test('is not passed by a command, nor by what follows one', () => {
    const ids = ['wait', '/clear', 'typed', 'wait2'];
    expect(heldOf(undefined, ids, ids)).toEqual(['/clear', 'typed', 'wait2']);
  });
});

describe('delegated work', () => {
  const accepted = (id) => userSays(id, id)[0];
  const starts = (id) => userSays(id, id).slice(1);
  const ends = (text, outcome = 'finished') => ({ type: 'turn-ended', reply: { outcome, text } });
  const says = (text) => [{ type: 'said', kind: 'text', text, response: text }, ends(text)];
  const gate = (type) => ({ type: 'gate-changed', change: { type, gate: RELEASE } });

  /** The reply at the first moment that there is one. */
  function reported(events, start = stateAfter()) {
    let [state, work] = [foldEvents(start, [accepted('task')]), startWork('task')];
    for (const event of [...starts('task'), ...events]) {
      const after = foldEvents(state, [event]);
      [state, work] = [after, followWork(work, event, state, after)];
      if (finalReply(work, state)) break;
    }
    return finalReply(work, state);
  }

  test('goes on when it is interrupted with a correction queued', () => {
    expect(reported([accepted('fix'), ends('', 'stopped'), ...starts('fix'), ...says('New')]).text).toBe('New');
  });

  test('keeps its reply after a command, or a correction that is taken back', () => {
    const command = [...starts('/cost'), { type: 'said', kind: 'text', text: '$1' }, ends('$1')];
    expect(reported([accepted('/cost'), ...says('Old'), ...command]).text).toBe('Old');
    expect(reported([accepted('fix'), ...says('Old'), { type: 'message-withdrawn', id: 'fix' }]).text).toBe('Old');
  });

  test('fails if its process dies before a correction is read', () => {
    const death = { type: 'process-ended', failure: 'Died.' };
    expect(reported([accepted('fix'), ...says('Old'), death])).toEqual({ outcome: 'failed', text: 'Died.' });
  });

  test('waits at a gate, over a sleep too, and ends if the gate is cleared', () => {
    const atGate = [gate('armed'), ...says('Choose'), gate('turn-ended'), { type: 'process-ended' }];
    expect(reported(atGate)).toBeUndefined();
    expect(reported([...atGate, gate('cleared')]).text).toBe('Choose');
  });

  test('does not wait at a gate that was there before it', () => {
    expect(reported(says('Done'), stateAfter([gate('restored')])).text).toBe('Done');
  });
});
