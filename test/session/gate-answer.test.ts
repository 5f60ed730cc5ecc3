import { expect, test } from 'vitest';
import { typedAnswer } from '../../src/session/fold-items.ts';
import { gateOf, RELEASE } from '../gate/samples.ts';

const drawn = { gate: gateOf(RELEASE), at: 0 };
const { question } = RELEASE;
const typed = (text, kind = 'user') => ({ id: 'm', text, literal: false, origin: { kind } });

test.each([
  ['a key', { answered: drawn }, typed('y'), true, { question, label: 'Tag and publish' }],
  ['a word', { answered: drawn }, typed(' Yes '), true, { question, label: 'Tag and publish' }],
  ['a comment that joins a turn', { up: drawn }, typed('not yet'), false, { question }],
  ['a message after the answer', { answered: drawn }, typed('y'), false, undefined],
  ['a command', { up: drawn }, typed('/context'), true, undefined],
  ["a thread's message", { up: drawn }, typed('y', 'thread'), true, undefined],
  ['a message at no gate', {}, typed('y'), true, undefined],
])('%s', (_, gate, message, opensTurn, answer) => {
  expect(typedAnswer(gate, message, opensTurn)).toEqual(answer);
});
