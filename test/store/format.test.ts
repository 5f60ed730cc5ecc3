import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeEvent, decodeState, encodeEvent, encodeItem, encodeState } from '../../src/store/format.ts';
import { stateAfter, userSays } from '../support/session.ts';
import { histories } from './events.ts';

const stamped = (event) => ({ ...event, seq: 7, at: 1000 });
const throughJson = (value) => JSON.parse(JSON.stringify(value));

const base = { id: 'item-1', page: 0, at: 500 };
const message = {
  ...base,
  kind: 'message',
  message: { id: 'm', text: 'Hi', origin: { kind: 'user' }, literal: false },
};
const tool = { ...base, kind: 'tool', call: { name: 'Edit', subject: 'cart.ts', details: [] } };
const done = { outcome: 'done', text: 'Edited' };
const patch = { kind: 'patch', hunks: [{ oldStart: 1, newStart: 1, lines: ['-a', '+b'] }] };
const answers = { kind: 'answers', answers: { 'Which one?': 'The first' } };
const thread = { role: 'sub', thread: 'lead' };

/** Each item as 0.1.0 stored it, and as the code has it. */
const ITEMS = [
  ['a sent message', message, { ...message, delivery: 'sent' }],
  ['an unsent message', { ...message, unsent: true }, { ...message, delivery: 'unsent' }],
  ['a resent message', { ...message, unsent: false }, { ...message, delivery: 'resent' }],
  ['a running tool', tool, tool],
  ['an edit', { ...tool, result: { ...done, gist: patch } }, { ...tool, result: { ...done, structured: patch } }],
];
const [storedItems, items] = [ITEMS.map((row) => row[1]), ITEMS.map((row) => row[2])];

const configured = (patch) => ({ type: 'configured', patch });
const finished = (fields) => ({ type: 'tool-finished', id: 't', result: { ...done, ...fields } });
const rewound = (items) => ({ type: 'rewound', to: { conversation: 'c', page: 0, items } });

/** Each event as 0.1.0 stored it, and as the code has it. */
const EVENTS = [
  ['a rename', configured({ name: 'api', named: true }), { type: 'renamed', name: 'api' }],
  ['a close', configured({ closed: true }), { type: 'closed' }],
  ['a reopening', configured({ closed: false, name: 'api', thread: null }), { type: 'reopened', name: 'api' }],
  ['joining a thread', configured({ thread }), { type: 'thread-changed', thread }],
  ['leaving a thread', configured({ thread: null }), { type: 'thread-changed', thread: null }],
  ['a change of model', configured({ model: 'opus' }), configured({ model: 'opus' })],
  ['a lost conversation', configured({ conversation: null }), configured({ conversation: null })],
  ['a plain result', finished({}), finished({})],
  ['a result with a patch', finished({ gist: patch }), finished({ structured: patch })],
  ['a result with answers', finished({ gist: answers }), finished({ structured: answers })],
  ['a rewind', rewound(storedItems), rewound(items)],
  ...ITEMS.map(([name, stored, item]) => [
    name,
    { type: 'item-settled', item: stored },
    { type: 'item-settled', item },
  ]),
];

test.each(EVENTS)('%s is read and written as 0.1.0 stored it', (_, stored, event) => {
  expect(decodeEvent(stamped(stored))).toStrictEqual(stamped(event));
  expect(throughJson(encodeEvent(stamped(event)))).toStrictEqual(stamped(stored));
});

test.each(ITEMS)('%s is printed as 0.1.0 printed it', (_, stored, item) =>
  expect(throughJson(encodeItem(item))).toStrictEqual(stored),
);

test('the items of a checkpoint are translated both ways', () => {
  const state = throughJson(stateAfter(userSays('Hi')));
  expect(decodeState({ ...state, items: storedItems })).toStrictEqual({ ...state, items });
  expect(throughJson(encodeState({ ...state, items }))).toStrictEqual({ ...state, items: storedItems });
});

test('any event survives a round trip', async () => {
  await fc.assert(
    fc.asyncProperty(histories(30), async (events) => {
      for (const event of events.map(stamped).map(throughJson))
        expect(decodeEvent(throughJson(encodeEvent(event)))).toStrictEqual(event);
    }),
  );
});
