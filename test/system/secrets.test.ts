import { expect, test } from 'vitest';
import { holdsSecret, withoutSecrets } from '../../src/system/secrets.ts';

const env = { GITHUB_TOKEN: 'ghp_0123456789abc', MAX_THINKING_TOKENS: '100000000000', SHORT_TOKEN: 'main' };

test.each([
  ['Bad token ghp_0123456789abc.', 'Bad token [GITHUB_TOKEN].'],
  ['x-api-key: sk-ant-api03-abcdefgh', 'x-api-key: [secret]'],
  ['Authorization: Bearer abc.def.ghi.jkl', 'Authorization: Bearer [secret]'],
  ['https://me:hunter2@proxy:8080/', 'https://me:[secret]@proxy:8080/'],
  ['100000000000 tokens on main, at ssh://me@box:22', '100000000000 tokens on main, at ssh://me@box:22'],
])('%s', (text, stored) => expect(withoutSecrets(text, env)).toBe(stored));

test('inline JSON holds a secret only where it gives one a value of its own', () => {
  expect(holdsSecret('{"env":{"SOME_API_KEY":"0123456789abcdef"}}', {})).toBe(true);
  expect(holdsSecret(`{"env":{"SOME_API_KEY":"$\{SOME_API_KEY}"}}`, {})).toBe(false);
  expect(holdsSecret('--allowedTools=Bash(npm test)', env)).toBe(false);
});
