import { expect, test } from 'vitest';
import { checkAnswer } from '../../../src/question/answer.ts';
import { planPrompt } from '../../../src/session/claude/prompts/plan.ts';

test('a refusal passes on both the edited plan and the reason', () => {
  const { message } = planPrompt({ plan: 'Old' }).decide([{ keys: ['n'], text: 'Add tests', amended: 'New' }]);
  expect(message).toMatch(/keep planning.*\n\nNew\n.*Add tests/s);
});

test.each([
  [{ plan: 'Old' }, ' \n'],
  [{}, 'New'],
])('the plan of %j can not be edited to %j', (input, amended) => {
  expect(() => checkAnswer(planPrompt(input).question, [{ keys: ['y'], amended }])).toThrow("can't be edited");
});
