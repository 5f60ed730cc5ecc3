import { expect, test } from 'vitest';
import { gateQuestion } from '../../src/gate/machine.ts';
import { checkAnswer, parseAnswer, verdictAnswer } from '../../src/question/answer.ts';
import { questionText } from '../../src/question/plain.ts';
import { EVERY_FIELD, gateOf, RELEASE } from '../gate/samples.ts';
import { expectSnapshot } from '../support/component.tsx';
import { asking, CHECKS, DATABASE, permission } from './samples.ts';

const gate = (wire) => gateQuestion({ up: { gate: gateOf(wire), at: 0 } });

test.each([
  [permission(), ['allow'], [{ keys: ['y'] }]],
  [permission(), ['Always'], [{ keys: ['a'] }]],
  [permission(), ['deny'], [{ keys: ['n'] }]],
  [permission(), ['deny', 'use', 'pnpm'], [{ keys: ['n'], text: 'use pnpm' }]],
  [gate(RELEASE), ['yes'], [{ keys: ['y'] }]],
  [gate(RELEASE), ['l'], [{ keys: ['l'] }]],
  [asking(DATABASE), ['sqlite, in a file'], [{ keys: ['2'] }]],
  [asking(DATABASE), ['Use', 'MySQL'], [{ keys: ['o'], text: 'Use MySQL' }]],
  [asking(DATABASE, CHECKS), ['postgres', '1,tests'], [{ keys: ['1'] }, { keys: ['1', '3'] }]],
])('case %#: words name rows', (question, words, answer) => {
  expect(parseAnswer(question, words)).toEqual(answer);
});

test.each([
  [permission(), ['alow'], 'Choose from: allow, deny, y/yes (Yes)'],
  [permission(), ['allow', 'but', 'carefully'], 'is not a row'],
  [permission(), ['y,a'], 'takes one row only'],
  [gate(RELEASE), ['allow'], 'To answer in your own words, send a message.'],
  [asking(DATABASE), ['allow'], 'is not a row'],
  [asking(DATABASE), ['o'], 'needs a text'],
  [asking(DATABASE, CHECKS), ['1'], 'Expected 2 answers'],
])('case %#: words that name no answer are refused', (question, words, reason) => {
  expect(() => parseAnswer(question, words)).toThrow(reason);
});

test.each([
  [[], 'Expected 1 answer'],
  [[{ keys: [] }], 'is not a row'],
  [[{ keys: ['y', 'y'] }], 'is not a row'],
  [[{ keys: ['y'], text: 'why' }], 'takes no text'],
])('the answer %j is refused', (answer, reason) => {
  expect(() => checkAnswer(permission(), answer)).toThrow(reason);
});

test('a verdict answers only a question that has one', () => {
  expect(verdictAnswer(permission(), 'deny')).toEqual([{ keys: ['n'] }]);
  expect(verdictAnswer(asking(DATABASE), 'allow')).toBeUndefined();
});

test('questions as plain text', async () => {
  const questions = [permission('make\nmake install', { asker: 'review › style' }), asking(CHECKS), gate(EVERY_FIELD)];
  await expectSnapshot('band/plain', questions.map(questionText).join('\n\n'));
});
