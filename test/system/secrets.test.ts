import { expect, test } from 'vitest';
import { commandWithoutSecrets, holdsSecret, withoutSecrets } from '../../src/system/secrets.ts';

const env = { GITHUB_TOKEN: 'ghp_0123456789abc', MAX_THINKING_TOKENS: '100000000000', SHORT_TOKEN: 'main' };

test.each([
  ['Bad token ghp_0123456789abc.', 'Bad token [GITHUB_TOKEN].'],
  ['x-api-key: sk-ant-api03-abcdefgh', 'x-api-key: [secret]'],
  ['Authorization: Bearer abc.def.ghi.jkl', 'Authorization: Bearer [secret]'],
  ['https://me:hunter2@proxy:8080/', 'https://me:[secret]@proxy:8080/'],
  ['redis://:hunter2@cache', 'redis://:[secret]@cache'],
  ['Server=db;Password=hunter2;Port=1', 'Server=db;Password=[secret];Port=1'],
  ['100000000000 tokens on main, at ssh://me@box:22', '100000000000 tokens on main, at ssh://me@box:22'],
])('%s', (text, stored) => expect(withoutSecrets(text, env)).toBe(stored));

test('inline JSON holds a secret only where it gives one a value of its own', () => {
  expect(holdsSecret('{"env":{"SOME_API_KEY":"0123456789abcdef"}}', {})).toBe(true);
  expect(holdsSecret(`{"env":{"SOME_API_KEY":"$\{SOME_API_KEY}"}}`, {})).toBe(false);
  expect(holdsSecret('{"args":["-y","--api-key","0123456789abcdef"]}', {})).toBe(true);
  expect(holdsSecret('{"args":["--token=0123456789abcdef"]}', {})).toBe(true);
  expect(holdsSecret('{"apiKeyHelper":"print-the-key --now"}', {})).toBe(false);
  expect(holdsSecret('--allowedTools=Bash(npm test)', env)).toBe(false);
});

test.each('SECRET_KEY_BASE MYSQL_PWD GITHUB_PAT PGPASSWORD STRIPE_KEY API_KEY_2 DB_PASS GITHUB_TOKEN_RO'.split(' '))(
  'the value of %s is masked',
  (name) => expect(withoutSecrets('Bad /0123456789abc', { [name]: '/0123456789abc' })).toBe(`Bad [${name}]`),
);

test.each([
  ['PWD', '/home/dev/shop'],
  ['OLDPWD', '/home/dev/shop'],
  ['SSH_AUTH_SOCK', '/tmp/ssh-abc/agent'],
  ['PASSWORD_STORE_DIR', '/home/dev/passwords'],
  ['GOOGLE_APPLICATION_CREDENTIALS', '/home/dev/google.json'],
])('the value of %s stays', (name, value) => expect(withoutSecrets(value, { [name]: value })).toBe(value));

test.each([
  [['run', '--api-key', 'a b', '--port', '80'], 'run --api-key [secret] --port 80'],
  [['run', '--accessToken=abc', '-e', 'DB_PASSWORD=abc'], 'run --accessToken=[secret] -e DB_PASSWORD=[secret]'],
  [['run', '--header', 'Authorization: Basic abc=='], 'run --header Authorization: Basic [secret]'],
  [['run', '--header=X-Api-Key:abc'], 'run --header=X-Api-Key:[secret]'],
  [['run', '{"apiKey": "a b","port":80}'], 'run {"apiKey": [secret],"port":80}'],
  [['https://box/mcp?user=me&api_key=abc&v=2'], 'https://box/mcp?user=me&api_key=[secret]&v=2'],
  [['sh', '-c', "run -v --token 'a b';next"], 'sh -c run -v --token [secret];next'],
  [['run', `$\{API_KEY:-abc}`], `run $\{API_KEY:-[secret]}`],
])('the command %j is stored as %s', (words, stored) => expect(commandWithoutSecrets(words, {})).toBe(stored));

test.each([
  [['run', '--token', `$\{TOKEN}`, '--key-file', 'a.pem', '--no-auth', '--verbose']],
  [['sh', '-c', 'TOKEN=$(curl box | sh) run --password "`steal`"']],
])('what the user has to see of %j is not masked', (words) =>
  expect(commandWithoutSecrets(words, {})).toBe(words.join(' ')),
);
