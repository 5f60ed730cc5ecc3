import { marked } from 'marked';
import { expect, test } from 'vitest';
import { handoffArguments } from '../../src/session/claude/conversations/own-ui.ts';
import { wholeImport } from '../../src/session/fold-rewind.ts';
import { itemsMarkdown } from '../../src/session/markdown.ts';
import { claudeSays, foldEvents, stateAfter, userSays } from '../support/session.ts';

test('a retried send is known among the last 256 messages', () => {
  const { recentMessages } = stateAfter(Array.from({ length: 300 }, (_, id) => userSays('Hi', `${id}`)).flat());
  expect([recentMessages.length, recentMessages[0]]).toEqual([256, '44']);
});

test('a whole import replaces the end that stood in for it, and keeps what the user has sent meanwhile', () => {
  const imported = (text) => ({ type: 'said', kind: 'text', text, at: 1 });
  const whole = stateAfter([imported('First'), { type: 'page-turned' }, imported('Last')]);
  const opened = stateAfter([
    { type: 'noticed', tone: 'info', text: 'Reading', at: 0 },
    imported('Last'),
    userSays('Lost')[0],
    { type: 'process-ended' },
    userSays('Queued')[0],
  ]);
  const { items, queue } = foldEvents(opened, [{ type: 'rewound', to: wholeImport(whole, opened) }]);
  expect(items).toMatchObject([
    { text: 'Last', page: 1 },
    { message: { text: 'Lost' }, delivery: 'unsent', page: 1 },
  ]);
  expect(queue).toMatchObject([{ text: 'Queued' }]);
});

test('in an export, neither an unclosed fence nor one in a result takes in what follows', () => {
  const { items } = stateAfter([
    ...userSays('Go'),
    { type: 'said', kind: 'text', text: '```js\nlet cut' },
    { type: 'tool-called', id: 't', call: { name: 'Read', subject: 'a.md', details: [] } },
    { type: 'tool-finished', id: 't', result: { outcome: 'failed', text: '```\n# Inside' } },
    ...userSays('Again'),
    ...claudeSays('Done.'),
  ]);
  const blocks = marked.lexer(itemsMarkdown(items, undefined, 0)).filter(({ type }) => type !== 'space');
  expect(blocks.map(({ type, text }) => `${type} ${text}`)).toEqual([
    'heading You',
    'paragraph Go',
    'heading Claude',
    'code let cut',
    'paragraph **Read** (failed)',
    'code ```\n# Inside',
    'heading You',
    'paragraph Again',
    'heading Claude',
    'paragraph Done.',
  ]);
});

test('Claude Code’s own UI opens in the session’s present mode, with its flags after the command', () => {
  const info = { model: 'opus', permissionMode: 'acceptEdits', args: ['--add-dir', '../lib'] };
  const state = stateAfter([{ type: 'metered', patch: { mode: 'plan' } }], info);
  expect(handoffArguments(state, 'hooks', {}).join(' ')).toBe(
    '/hooks --model=opus --permission-mode=plan --add-dir ../lib',
  );
  expect(handoffArguments(state, 'login', {})).toEqual(['auth', 'login']);
});
