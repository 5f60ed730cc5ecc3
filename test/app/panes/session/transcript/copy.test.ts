import { expect, test, vi } from 'vitest';
import { copyAction } from '../../../../../src/app/panes/session/transcript/copy/keys.ts';
import { copyCodeBlock, copyReply } from '../../../../../src/app/panes/session/transcript/copy/replies.ts';
import { toolCallOf } from '../../../../../src/session/claude/tools.ts';
import { claudeSays, userSays } from '../../../../support/session.ts';
import { numbered, openTranscript, toolEvents, turns } from './harness.ts';

test('a drag copies the source, with no wrap break or indent', async () => {
  const pane = openTranscript(userSays('one two 日本語 three\tfour five six'), { width: 14 });
  pane.mouse('press', pane.find('two'));
  pane.mouse('drag', { ...pane.find('six'), x: 99 });
  expect(pane.draw().rows[0].spans.at(-1).style.inverse).toBe(true);
  expect(pane.mouse('release')).toBe(true);
  await pane.load();
  expect(pane.copied).toEqual(['two 日本語 three\tfour five six']);
});

const REPLY = `## Plan

The **refund** path calls \`charge()\` twice, so see [the guide](https://a.example/g) first.

1. Read the order, which may take a moment
   - nested *point*
2. Run:

   \`\`\`sh
   npm test
     --watch
   \`\`\`

> Quoted words that run on for long enough to wrap.

| File | Verdict |
|---|---|
| pay.ts | Charges the card twice when the request is retried |

\`\`\`ts
s
  if (ready)
    launch(first, second, third, fourth, fifth);
\`\`\``;

async function dragged(pane, first, last) {
  const end = pane.find(last);
  pane.mouse('press', pane.find(first));
  pane.mouse('drag', { ...end, x: end.x + last.length - 1 });
  pane.mouse('release');
  await pane.load();
  return pane.copied.at(-1);
}

const between = (first, last) => REPLY.slice(REPLY.indexOf(first), REPLY.indexOf(last) + last.length);

test.each([
  ['Plan', 'fifth);', REPLY],
  ['Plan', 'Plan', '## Plan'],
  ['refund', 'charge()', '**refund** path calls `charge()`'],
  ['charge()', 'charge()', 'charge()'],
  ['twice,', 'first.', 'twice, so see [the guide](https://a.example/g) first.'],
  ['1. Read', 'point', between('1. Read', '*point*')],
  ['npm', '--watch', 'npm test\n  --watch'],
  ['2. Run', '--watch', between('2. Run', '--watch\n   ```')],
  ['Quoted', 'wrap.', between('> Quoted', 'wrap.')],
  ['File', 'retried', between('| File', 'retried |')],
  ['card', 'twice when', 'card twice when'],
  ['if (ready)', 'fifth);', between('  if (ready)', 'fifth);')],
])('a drag from %j to %j copies Markdown as it was written', async (first, last, source) => {
  const pane = openTranscript(claudeSays(REPLY), { height: 40 });
  expect(await dragged(pane, first, last)).toBe(source);
});

test.each([
  [false, 'Steps', 'table', '## Steps\n\n- Add the **table**'],
  [false, 'ExitPlanMode', 'Steps', 'ExitPlanMode\n## Steps'],
  [true, 'Add', 'Approved', 'Add the **table**\n- Run `make`\nApproved'],
])('a plan (open: %s) is copied from %j to %j as it was written', async (isOpen, first, last, source) => {
  const details = [{ kind: 'markdown', text: '## Steps\n\n- Add the **table**\n- Run `make`' }];
  const pane = openTranscript(toolEvents('plan', { name: 'ExitPlanMode', subject: '', details }, { text: 'Approved' }));
  if (isOpen) pane.transcript.toggleAll();
  expect(await dragged(pane, first, last)).toBe(source);
});

const TABLE = `| File | Fault | Cure |
|---|:-:|---|
| pay.ts | Charges the **card** twice when retried | Send a key with each request |
| cart.ts | Rounds \`a\\|b\` down | None |`;
const inTable = (first, last) => TABLE.slice(TABLE.indexOf(first), TABLE.indexOf(last) + last.length);

test.each([
  [44, 'Charges', 'retried', 'Charges the **card** twice when retried'],
  [44, 'key', 'request', 'key with each request'],
  [44, 'pay.ts', 'request', inTable('| pay.ts', 'request |')],
  [44, 'cart.ts', 'None', inTable('| cart.ts', 'None |')],
  [44, 'Rounds', 'down', 'Rounds `a\\|b` down'],
  [44, 'File', 'None', TABLE],
  [24, 'Charges', 'retried', 'Charges the **card** twice when retried'],
  [24, 'Cure: Send', 'request', 'Send a key with each request'],
  [24, 'File: cart', 'None', inTable('| cart.ts', 'None |')],
  [24, 'File: pay', 'None', TABLE],
  [24, 'Cure', 'Cure', 'Cure'],
])('a table that wraps at %i columns is copied from %j to %j as it was written', async (width, first, last, source) => {
  expect(await dragged(openTranscript(claudeSays(TABLE), { width, height: 20 }), first, last)).toBe(source);
});

test('whole lines of a table take each cell on them, even where only one goes on', async () => {
  const row = '| The first cell goes on below | Short |';
  const pane = openTranscript(claudeSays(`| A | B |\n|---|---|\n${row}`), { width: 24 });
  pane.transcript.enterCopyMode();
  pane.press('V', 'k', 'y');
  await pane.load();
  expect(pane.copied).toEqual([row]);
});

const rowsOfTable = numbered(400, '| **Row** | number').join(' |\n');

test.each([
  [`| A | B |\n|---|---|\n${rowsOfTable} |`, 'number 399', '400', 'number 399 |\n| **Row** | number 400 |'],
  ['| A | B |\n|---|---|\n| one **bold** word | other |', 'one', 'word', 'one **bold** word'],
  ['|A|B|\n|---|---|\n|other|`code` and **more**|', 'code', 'more', '`code` and **more**'],
  ['- [X] Ship **it** now\n- [ ] Fix', 'Ship', 'now', 'Ship **it** now'],
  ["See [it](a.md 'The page') **first** of all", 'See', 'of', "See [it](a.md 'The page') **first** of"],
  [`Two:\n${TABLE}\n\n> ${TABLE.replaceAll('\n', '\n> ')}`, 'twice', 'retried', 'twice when retried'],
])('what is drawn otherwise than it was written is still found: %#', async (reply, first, last, source) => {
  expect(await dragged(openTranscript(claudeSays(reply), { width: 46 }), first, last)).toBe(source);
});

test.each(['cd app &&\n  npm test -- --reporter verbose --run', `echo ${'🙂'.repeat(300)}`])(
  "a call's line is copied with its line ends and all that its ellipsis stands for: %#",
  async (command) => {
    const pane = openTranscript(toolEvents('t', toolCallOf('Bash', { command })));
    pane.mouse('press', pane.find(command.slice(0, 4)));
    pane.mouse('drag', { x: 39, y: pane.find('…').y });
    pane.mouse('release');
    await pane.load();
    expect(pane.copied).toEqual([command]);
  },
);

test("a sub-thread's reply is copied from the report as it was written", async () => {
  const text = 'The **refund** endpoint is in, with tests for partial refunds.';
  const entries = ['api', 'docs'].map((name) => ({
    from: { id: name, name },
    outcome: 'finished',
    text: `${name}: ${text}`,
  }));
  const [accepted, ...started] = userSays('Report');
  const pane = openTranscript([
    { ...accepted, message: { ...accepted.message, origin: { kind: 'report', entries } } },
    ...started,
  ]);
  expect(await dragged(pane, 'api:', 'refunds.')).toBe(`api: ${text}\ndocs  finished\ndocs: ${text}`);
});

test('a reply of many chunks is copied exactly', async () => {
  const reply = `a | b\n--|--\n${'**one** | two\n'.repeat(700)}\n${'*word* '.repeat(2000)}\n\n~~~\n${'code\n\n'.repeat(900)}end\n~~~`;
  const pane = openTranscript(claudeSays(reply));
  pane.transcript.enterCopyMode();
  pane.press('V', 'g', 'y');
  await pane.load();
  expect(pane.copied).toEqual([reply]);
});

test('a click is left to the row, and copies nothing', () => {
  const pane = openTranscript(turns(1));
  pane.mouse('press');
  expect(pane.mouse('release')).toBe(false);
});

test('a drag that rests past the edge keeps scrolling', async () => {
  const pane = openTranscript(turns(4));
  pane.mouse('press', { ...pane.find('Answer 4'), x: 20 });
  pane.mouse('drag', { x: 5, y: -1 });
  await vi.waitFor(() => expect(pane.lines()[0]).toBe('❯ Question 1.'), 10_000);
  pane.mouse('release');
  await pane.load();
  expect(pane.copied[0]).toMatch(/^Question 1\..*Answer 4\.$/s);
});

test.each([
  [['0', 'w', 'v', 'e', 'e', 'y'], 'two three'],
  [['ctrl+a', 'ctrl+space', 'alt+f', 'alt+w'], 'one'],
  [['$', 'b', 'space', 'l', 'enter'], 'fo'],
  [['V', 'k', 'k', 'enter'], 'Go\n\none two three four'],
])('copy mode: %j', async (keys, text) => {
  const pane = openTranscript([...userSays('Go'), ...claudeSays('one two three four')]);
  pane.transcript.enterCopyMode();
  pane.press(...keys);
  await pane.load();
  expect(pane.copied).toEqual([text]);
  expect(pane.transcript.handle({ type: 'key', name: 'a', text: 'a' })).toBe(false);
});

test('a selection reaches over pages that were never in view', async () => {
  const pane = openTranscript(turns(400));
  pane.transcript.enterCopyMode();
  pane.press('V', 'g');
  await pane.load();
  pane.press('y');
  await pane.load();
  expect(pane.copied[0].match(/Answer/g)).toHaveLength(400);
});

test('Tab and Enter press what the mouse could', () => {
  const pane = openTranscript([...toolEvents('t', { name: 'Read', subject: 'a' }, { text: 'x\ninside' }), ...turns(8)]);
  pane.transcript.enterCopyMode();
  pane.press('shift+tab', 'enter');
  expect(pane.screen()).toContain('│ inside');
});

test('where vi and emacs keys clash, the editor decides', () => {
  expect(copyAction('ctrl+f', { EDITOR: '/usr/bin/nvim' })).toBe('page-down');
  expect(copyAction('ctrl+f', {})).toBe('cursor-right');
});

test('copies the last reply and its code as Markdown', async () => {
  const reply = '**Run**\n\n```sh\nnpm test\n```';
  const pane = openTranscript([...turns(1), ...userSays('How?'), ...claudeSays(reply), { type: 'page-turned' }]);
  await copyReply(pane);
  await copyCodeBlock(pane);
  expect(pane.copied).toEqual([reply, 'npm test']);
});

test('/copy counts back through replies on any page, and says how far it can', async () => {
  const pane = openTranscript([...turns(25), { type: 'page-turned' }, ...claudeSays('And more.')]);
  for (const which of ['', '2', '25', '26']) await copyReply(pane, which);
  expect(pane.copied).toEqual(['Answer 25.\n\nAnd more.', 'Answer 24.', 'Answer 1.']);
  expect(pane.toasts).toEqual(['The replies go back only to /copy 25.']);
  await expect(copyReply(pane, '0')).rejects.toThrow('takes a number');
});
