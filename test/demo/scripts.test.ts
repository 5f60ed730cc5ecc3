import { expect, test } from 'vitest';
import { parseRequest } from '../../src/demo/model/request.ts';
import { nextStep } from '../../src/demo/model/scripts.ts';

const SCRIPTS = [
  { prompt: 'Count', steps: ['one', 'two'] },
  { prompt: /^Spell/g, steps: ['a', 'b'] },
  { prompt: 'Count down', steps: ['three'] },
];

const user = (...texts) => ({ role: 'user', content: texts.map((text) => ({ type: 'text', text })) });
const result = (content) => ({ role: 'user', content: [{ type: 'tool_result', content }] });
const reply = { role: 'assistant', content: 'Spell it?' };

test.each([
  ['the first step answers the prompt', [user('Count them')], 'one'],
  ['each reply moves on a step', [user('Count'), reply, user('Go on')], 'two'],
  ['nothing follows the last step', [user('Count'), reply, user('On'), reply, user('On')], undefined],
  ['the newest prompt wins', [user('Count'), reply, user('Spell')], 'a'],
  ['the last text of a message wins', [user('Count', 'Spell')], 'a'],
  ['the later of two scripts wins', [user('Count down')], 'three'],
  ['a tool result is no prompt', [user('Count'), reply, result('Spell')], 'two'],
  ['a system message is no prompt', [user('Count'), { role: 'system', content: 'Spell' }], 'one'],
  ['an unknown prompt has no step', [user('Sing')], undefined],
])('%s', (_, messages, step) => {
  expect(nextStep(SCRIPTS, parseRequest({ model: 'any', messages }))).toBe(step);
});
