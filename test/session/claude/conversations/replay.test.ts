import { describe, expect, test } from 'vitest';
import { branchOf, cutBefore, entriesSince } from '../../../../src/session/claude/conversations/branch.ts';
import { parseEntry } from '../../../../src/session/claude/conversations/entries.ts';
import { parseLines } from '../../../../src/session/claude/conversations/parser.ts';
import { replay } from '../../../../src/session/claude/conversations/replay.ts';
import { delegationMessage, report } from '../../../../src/thread/relay.ts';
import { call, linesOf, prompt, reply, result } from '../../../support/conversation.ts';
import { foldEvents, stateAfter } from '../../../support/session.ts';

const parsed = (entries) => parseLines(linesOf(entries), parseEntry);
const asks = (uuid, rest) => prompt(uuid, { uuid, ...rest });
const says = (uuid, rest) => reply(uuid, { uuid, ...rest });
const command = (name, rest) => prompt(`<command-name>${name}</command-name><command-args></command-args>`, rest);
const compaction = (logicalParentUuid) => [
  { type: 'system', subtype: 'compact_boundary', uuid: 'boundary', parentUuid: null, logicalParentUuid },
  prompt('The summary', { isCompactSummary: true }),
  command('/compact', { uuid: 'compact' }),
];

async function itemsOf(entries) {
  const into = {
    state: stateAfter(),
    record(event, at) {
      this.state = foldEvents(this.state, [{ ...event, at }]);
    },
  };
  await replay(await branchOf(parsed(entries)), into);
  return into.state.items;
}

const shown = async (entries) =>
  (await itemsOf(entries)).map((item) => item.message?.text ?? item.text ?? `${item.id} ${item.result.outcome}`);

describe('an import', () => {
  test.each([
    ['leaves out a rewound branch', [asks('a'), says('b'), asks('x'), says('y'), asks('c', { parentUuid: 'b' })]],
    ['bridges a lost entry', [asks('a'), says('b'), asks('c', { parentUuid: 'lost' })]],
    ['shows a repeated entry once', [asks('a'), says('b', { id: 'm' }), says('b', { id: 'm' }), asks('c')]],
    ['ends at a loop', [asks('a', { parentUuid: 'c' }), says('b'), asks('c')]],
    ['hides what the user did not type', [asks('a'), asks('x', { isMeta: true }), says('b'), asks('c')]],
  ])('%s', async (_, entries) => {
    expect(await shown(entries)).toEqual(['a', 'b', 'c']);
  });

  test('goes back through a compaction, which follows its command', async () => {
    const entries = [asks('a'), says('b'), ...compaction('b'), asks('c')];
    expect(await shown(entries)).toEqual(['a', 'b', '/compact', 'Conversation compacted', 'c']);
  });

  test('has calls made side by side, and marks one with no result as stopped', async () => {
    const bash = (uuid) => call(uuid, 'Bash', { command: 'ls' }, { uuid, id: 'reply' });
    const results = [result('two', 'ok', { parentUuid: 'two' }), result('one', 'ok', { parentUuid: 'one' })];
    const entries = [asks('a'), bash('one'), bash('two'), bash('three'), ...results];
    expect(await shown(entries)).toEqual(['a', 'one done', 'two done', 'three stopped']);
  });

  test('has shell commands, images, queued messages, interruptions and errors', async () => {
    const items = await itemsOf([
      prompt('<bash-input>ls</bash-input>'),
      prompt('<bash-stdout>a &lt;b&gt;</bash-stdout><bash-stderr></bash-stderr>'),
      prompt([{ type: 'image' }, { type: 'text', text: 'Look' }]),
      { type: 'attachment', attachment: { type: 'queued_command', prompt: 'And this', source_uuid: 'sent' } },
      prompt('[Request interrupted by user]'),
      reply('Overloaded', { isApiErrorMessage: true }),
    ]);
    expect(items).toMatchObject([
      { message: { origin: { kind: 'shell', command: 'ls', output: 'a <b>' } } },
      { message: { text: 'Look', images: ['image 1'] } },
      { id: 'sent', message: { text: 'And this' } },
      { kind: 'notice', text: 'Interrupted' },
      { kind: 'notice', tone: 'error', text: 'Overloaded' },
    ]);
  });

  test('tells what a thread relayed from what the user typed, even the same words', async () => {
    const entries = ['api', 'docs'].map((name) => ({ from: { id: '', name }, outcome: 'failed', text: 'No.\nSorry.' }));
    const sent = [
      delegationMessage(crypto.randomUUID(), { id: '', name: 'lead' }, 'Do\nit'),
      report(crypto.randomUUID(), entries),
    ];
    const items = await itemsOf([...sent.map(({ id, text }) => prompt(text, { uuid: id })), prompt(sent[1].text)]);
    expect(items.map(({ message }) => message.origin)).toEqual([sent[0].origin, sent[1].origin, { kind: 'user' }]);
  });

  test('shows a workflow whose tree is gone as stopped, never as running', async () => {
    const toolUseResult = { status: 'async_launched', taskId: 't', runId: 'wf_1', transcriptDir: '/gone/a/b/c' };
    const [{ run }] = await itemsOf([call('w', 'Workflow', { script: '' }), result('w', 'ok', { toolUseResult })]);
    expect(run).toMatchObject({ runId: 'wf_1', status: 'stopped' });
  });
});

describe('the entries since a cursor', () => {
  const hosted = { entrypoint: 'sdk-ts' };
  const own = [asks('a', hosted), says('b', hosted)];
  const added = async (entries, seen = {}) => {
    const found = await entriesSince(parsed(entries), { entry: 'b', messages: ['a', 'mine'], at: 0, ...seen });
    return [...found.entries.map(({ uuid }) => uuid), ...(found.wasRewound ? ['rewound'] : [])];
  };

  test.each([
    ['the session’s own last words', [asks('mine', hosted), command('/model', hosted)], []],
    ['a turn that outlived its server', [asks('mine', hosted), says('c', hosted)], ['c']],
    ['Claude Code’s own UI', [asks('mine', hosted), asks('c'), says('d')], ['c', 'd']],
    ['another host', [asks('c', hosted), says('d', hosted)], ['c', 'd']],
    ['a rewind elsewhere', [asks('c', { parentUuid: 'a' })], ['c', 'rewound']],
  ])('after %s', async (_, later, expected) => {
    expect(await added([...own, ...later])).toEqual(expected);
  });

  test('repeats nothing when the last entry seen was never written', async () => {
    const at = parsed(own)[1].at;
    expect(await added([asks('x'), says('y'), asks('c')], { entry: 'unwritten', at })).toEqual(['c']);
  });
});

test.each([
  ['the first message', 'a', null, { kind: 'start' }],
  ['a later message', 'c', 'b', { kind: 'before', entry: 'c' }],
  ['a compaction', 'compact', 'd', { kind: 'before', entry: 'boundary' }],
  ['a command that left no entry', 'none', 'b', { kind: 'before', entry: 'c' }],
  ['such a command at the end', 'none', 'e', { kind: 'end' }],
  ['a message of another conversation', 'none', 'unknown', undefined],
])('a cut before %s', (_, id, entry, cut) => {
  const entries = parsed([asks('a'), says('b'), asks('c'), says('d'), ...compaction('d'), says('e')]);
  expect(cutBefore({ id, after: { entry } }, entries)).toEqual(cut);
});
