import { test } from 'vitest';
import { toolCallOf } from '../../src/session/claude/tools.ts';
import { transcriptText } from '../../src/session/plain.ts';
import { expectSnapshot } from '../support/component.tsx';
import { claudeSays, START, stateAfter, userSays } from '../support/session.ts';

const accepted = (id, origin) => ({ type: 'message-accepted', message: { id, text: id, origin, literal: true } });
const taken = (id, origin) => [accepted(id, origin), { type: 'message-started', id }];
const call = (id, name, input, result) => [
  { type: 'tool-called', id, call: toolCallOf(name, input, '/shop') },
  ...(result ? [{ type: 'tool-finished', id, result }] : []),
];

test('every kind of item reads as plain text, followed by what is queued and what is asked', async () => {
  const choices = [
    { key: 'y', word: 'yes', head: 'Yes' },
    { key: 'n', word: 'no', head: 'No' },
  ];
  const state = stateAfter([
    ...userSays('Fix the total.\nKeep it small.'),
    { type: 'said', kind: 'thinking', text: 'It is summed twice.' },
    ...call(
      'edit',
      'Edit',
      { file_path: '/shop/cart.ts', old_string: 'a + a', new_string: 'a' },
      { outcome: 'done', text: 'Updated.' },
    ),
    ...call('test', 'Bash', { command: 'npm test' }, { outcome: 'failed', text: '1 failed\n\nsee above' }),
    ...claudeSays('Fixed, but **one** test fails.'),
    { type: 'noticed', tone: 'warning', text: 'The context is nearly full.' },
    ...taken('shell', { kind: 'shell', command: 'git push', output: 'rejected\n', exitCode: 1 }),
    ...taken('Ship it', { kind: 'gate', question: 'Ready?', label: 'Ship it' }),
    ...taken('report', {
      kind: 'report',
      entries: [{ from: { id: 'a', name: 'api' }, outcome: 'finished', text: 'Done.' }],
    }),
    ...taken('order', { kind: 'thread', thread: 'lead-id', name: 'lead', body: 'Deploy it' }),
    ...call('deploy', 'Bash', { command: 'npm run deploy' }),
    accepted('Then tell me', { kind: 'user' }),
    { type: 'asked', question: { id: 'q', kind: 'permission', steps: [{ title: 'Run this command?', choices }] } },
  ]);
  await expectSnapshot('cli/show', transcriptText(state, state.items, START));
});
