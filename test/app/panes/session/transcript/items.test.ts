import { expect, test } from 'vitest';
import { STATUS_MARKS } from '../../../../../src/components/status.ts';
import { structuredResultOf } from '../../../../../src/session/claude/edits.ts';
import { toolCallOf } from '../../../../../src/session/claude/tools.ts';
import { expectSnapshot } from '../../../../support/component.tsx';
import { claudeSays, userSays } from '../../../../support/session.ts';
import { numbered, openTranscript, toolEvents } from './harness.ts';

const message = (id, origin, more = {}) => ({
  type: 'message-accepted',
  message: { id, text: id, origin, literal: false, ...more },
});
const started = (id, origin, more) => [message(id, origin, more), { type: 'message-started', id }];
const USER = { kind: 'user' };
const edit = { kind: 'diff', path: 'pay.ts', before: 'a\nb\nc\nd\ne', after: 'a\nb\nc\nD\ne' };

const DAY = [
  ...started('Fix the refund', USER, { images: ['error.png'] }),
  { type: 'message-noted', id: 'Fix the refund', note: { label: 'Thread instructions', text: 'Delegate.' } },
  { type: 'said', kind: 'thinking', text: 'It may charge twice.' },
  ...toolEvents('read', { name: 'Read', subject: 'pay.ts' }, { text: 'one\ntwo' }),
  ...toolEvents(
    'test',
    { name: 'Bash', subject: 'npm test', details: [{ kind: 'code', text: 'npm test' }] },
    { outcome: 'failed', text: 'Exit code 1' },
  ),
  ...toolEvents('edit', { name: 'Edit', subject: 'pay.ts', details: [edit] }, { text: 'Updated' }),
  { type: 'noticed', tone: 'warning', text: 'A hook blocked the commit' },
  ...claudeSays('Fixed.'),
  ...started('shell', { kind: 'shell', command: 'git status', output: 'not a repository\n', exitCode: 128 }),
  ...started('y', { kind: 'gate', question: 'Ship it?', label: 'Yes, ship' }),
  message('Lost words', USER),
  { type: 'process-ended', failure: 'Claude Code exited' },
  ...started('Call Workflow again', { kind: 'request', label: 'Resume review' }),
  ...toolEvents('build', { name: 'Bash', subject: 'npm run build' }),
  message('And the docs', USER),
];

test('draws each kind of item, folded and open', async () => {
  const pane = openTranscript(DAY, { width: 50, height: 60 });
  await expectSnapshot('transcript/folded', pane.screen().trimEnd());
  pane.transcript.toggleAll();
  await expectSnapshot('transcript/open', pane.screen().trimEnd());
});

test('a running call has the mark of all that works', () => {
  const [mark] = openTranscript(toolEvents('build', { name: 'Bash', subject: 'make' }))
    .draw()
    .rows.flatMap(({ spans }) => spans);
  expect(mark.style).toEqual(STATUS_MARKS.working.style);
});

test('an empty session with a question leads to the question', () => {
  const pane = openTranscript([{ type: 'asked', question: { id: 'trust', kind: 'trust', steps: [] } }]);
  expect(pane.screen()).toContain('question below');
  expect(pane.screen()).not.toContain('press Enter');
});

test('an empty session says what to press, and a silent turn that it is working', () => {
  const pane = openTranscript([]);
  expect(pane.screen()).toContain('press Enter');
  pane.receive(message('Hi', USER));
  expect(pane.screen()).not.toContain('Queued');
  pane.receive({ type: 'message-started', id: 'Hi' });
  expect(pane.screen()).toContain('Working 0:09');
  pane.receive({ type: 'activity', activity: 'Compacting' });
  expect(pane.screen()).toContain('◐ Compacting');
});

test('a queued message can be taken back', async () => {
  const pane = openTranscript([...userSays('Go'), message('Later', USER)]);
  pane.click('take back');
  await pane.load();
  expect(pane.calls).toEqual([['takeBack', { id: 'Later' }]]);
});

test('a long result opens downwards, and its rest is fetched on reaching it', async () => {
  const lines = numbered(100, 'line');
  const result = { text: lines.slice(0, 30).join('\n'), fullLength: 900 };
  const methods = {
    resultPiece: ({ from }) => ({ text: `${lines.slice(from, from + 50).join('\n')}\n`, next: from ? null : 50 }),
  };
  const pane = openTranscript(toolEvents('t', { name: 'Bash', subject: 'seq' }, result), { methods });
  pane.click('Bash');
  expect(await pane.load()).toMatch(/^● Bash seq.*\n {2}│ line 1\n/);
  expect(pane.calls).toEqual([]);
  pane.press('ctrl+end');
  expect(await pane.load()).toMatch(/line 100$/);
});

test('a huge diff shows only its start until it is opened', () => {
  const details = [{ kind: 'diff', path: 'big', before: '', after: numbered(10_000, 'line').join('\n') }];
  const pane = openTranscript(toolEvents('t', { name: 'Write', subject: 'big', details }, { text: 'ok' }), {
    height: 28,
  });
  expect(pane.screen()).toMatch(/\+10000 -0.*\+ line 20\n {2}… show all/s);
  pane.click('show all');
  expect(pane.screen()).toContain('+ line 25');
});

test('a fault in drawing one item costs that item alone', () => {
  const broken = toolEvents('t', { name: 'Bash', subject: 'x', details: null });
  const pane = openTranscript([...userSays('Before'), ...broken, ...claudeSays('After')], { width: 200 });
  expect(pane.screen()).toMatch(/❯ Before\n\n✕ This could not be drawn: .*\n\nAfter/);
});

test('an edit, a new file, a plan and the answers to a question show without being opened', () => {
  const call = (name, input, toolResult) =>
    toolEvents(name, toolCallOf(name, input, '/shop'), {
      text: 'Words for Claude.',
      ...structuredResultOf(toolResult),
    });
  const structuredPatch = [
    { oldStart: 8, newStart: 8, lines: [' kept', '-old', '+new', '+more'] },
    { oldStart: 40, newStart: 41, lines: ['-gone', ' last'] },
  ];
  const events = [
    ...call('Edit', { file_path: '/shop/a.ts', old_string: 'old', new_string: 'new' }, { structuredPatch }),
    ...call('Write', { file_path: '/shop/b.txt', content: 'one\ntwo\n' }, { structuredPatch: [] }),
    ...call('AskUserQuestion', {}, { answers: { 'Which one?': 'Postgres' } }),
    ...call('ExitPlanMode', { plan: '- Add the **table**' }, {}),
  ];
  expect(openTranscript(events, { height: 20 }).screen().trimEnd()).toMatchInlineSnapshot(`
    "● Edit a.ts · +2 -2 ▸
       8   kept
       9 - old
       9 + new
      10 + more
       ⋮
      40 - gone
      41   last
    ● Write b.txt · 2 lines ▸
      one
      two

    ● AskUserQuestion ▸
      ? Which one?
      ❯ Postgres
    ● ExitPlanMode · 1 line ▸
      • Add the table"
  `);
});

test('a long shell command shows how it ended', () => {
  const origin = { kind: 'shell', command: 'npm test', output: numbered(50, 'line').join('\n'), exitCode: 1 };
  const message = { id: 'shell', text: '', literal: true, origin };
  const pane = openTranscript([{ type: 'message-accepted', message }], { height: 30 });
  expect(pane.screen()).toMatch(/^! npm test\n {2}… show all\n {2}line 31\n.*line 50\n {2}✕ Exit code 1/s);
});

test('the task in hand is named while Claude works', () => {
  const entries = ['completed', 'in_progress', 'pending'].map((status) => ({ id: status, subject: 'Test', status }));
  const pane = openTranscript([...userSays('Go'), { type: 'checklist', entries }], { width: 60 });
  expect(pane.screen()).toMatch(/◐ Working 0:0\d · 2\/3 Test · Esc interrupts/);
});

test('a stream reads right however many deltas, or blocks, pass between two frames', () => {
  const pane = openTranscript(userSays('Go'));
  const delta = (text) => ({ type: 'delta', kind: 'text', text });
  const lastWords = (...events) => {
    pane.receive(...events);
    return pane.screen().trimEnd().split('\n').at(-1);
  };
  expect(lastWords(delta('One'))).toBe('One');
  expect(lastWords(delta(' two'), delta(' three'))).toBe('One two three');
  expect(lastWords(delta('\n\nfiller'.repeat(3000)), delta(' end'))).toBe('filler end');
  expect(lastWords({ type: 'said', kind: 'text', text: 'Said' }, delta('Next'))).toBe('Next');
  expect(lastWords({ type: 'said', kind: 'text', text: 'Next' }, delta('Another'))).toBe('Another');
});
