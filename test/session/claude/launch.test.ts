import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { checkServerLogin } from '../../../src/cli/commands/doctor-checks.ts';
import { writeFiles } from '../../../src/demo/sandbox.ts';
import { apiKeyOf, describeCredential, keyStatus } from '../../../src/session/claude/credential.ts';
import { projectServers, serverQuestion, serverStatus } from '../../../src/session/claude/prompts/mcp-approval.ts';
import { startsFast, withDeniedServers, withSettings } from '../../../src/session/claude/settings.ts';
import { statusCommand } from '../../../src/session/claude/status-line.ts';

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), 'mullion-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFiles(folder, files);
  return folder;
}

test.each([
  ['{"customApiKeyResponses":{"approved":["key"],"rejected":["key"]}}', 'approved'],
  ['{"customApiKeyResponses":{"rejected":["key"]}}', 'declined'],
  ['{"hasCompletedOnboarding":true}', 'unanswered'],
  ['{"oauthAccount":{}}', 'unanswered'],
  ['{"customApiKeyResponses":{"rejec', 'unanswered'],
  ['{}', 'approved'],
])('with the global config %s a key is %s', (config, status) => {
  expect(keyStatus('key', { CLAUDE_CONFIG_DIR: folderWith({ '.claude.json': config }) }, [])).toBe(status);
});

test.each([
  [{ apiProvider: 'bedrock', apiKeySource: 'ANTHROPIC_API_KEY' }, 'Bedrock'],
  [{ apiKeySource: 'apiKeyHelper', tokenSource: 'apiKeyHelper' }, 'API key (apiKeyHelper)'],
  [{ tokenSource: 'CLAUDE_CODE_OAUTH_TOKEN' }, 'token (CLAUDE_CODE_OAUTH_TOKEN)'],
  [{ authMethod: 'claude.ai', subscriptionType: 'pro', email: 'a@b.c' }, 'Claude Pro (a@b.c)'],
  [{ authMethod: 'claude.ai', subscriptionType: 'pro' }, 'Claude Pro'],
  [{ tokenSource: 'none' }, 'not logged in'],
])('the account %j is %s', (account, text) => expect(describeCredential(account)).toBe(text));

test('a Mac’s server that finds no login is told about the Keychain', () => {
  expect(checkServerLogin({ isMac: true })).toEqual({
    status: 'problem',
    text: expect.stringMatching(/Keychain.*kill-server/s),
  });
});

test('servers come from the folders above too, and a question shows no secret', () => {
  const near = {
    command: 'near',
    args: ['postgres://me:password@db', '--api-key', 'hidden'],
    env: { TOKEN: 'hidden' },
  };
  const folder = folderWith({
    '.mcp.json': JSON.stringify({ mcpServers: { a: { command: 'far' }, b: 7 } }),
    'sub/.mcp.json': `\uFEFF${JSON.stringify({ mcpServers: { a: near } })}`,
  });
  const servers = projectServers(join(folder, 'sub'));
  expect(servers).toMatchObject([{ name: 'a', command: 'near' }, { name: 'b' }]);
  expect(serverQuestion(servers[0], {}).steps[0].details[0].text).toBe(
    'near postgres://me:[secret]@db --api-key [secret]\nIt sets TOKEN',
  );
});

test('a refusal of a server outranks every approval', () => {
  const all = { enableAllProjectMcpServers: true };
  expect(serverStatus('a', [{ disabledMcpjsonServers: ['a'] }, { ...all, enabledMcpjsonServers: ['a'] }])).toBe(
    'declined',
  );
  expect(serverStatus('a', [all])).toBe('approved');
  expect(serverStatus('a', [all, { enableAllProjectMcpServers: false }])).toBe('unanswered');
});

test('added settings join the user’s inline ones, and never replace a file', () => {
  const args = withSettings(['--settings={"model":"haiku","env":{"A":"1"}}'], { env: { B: '' } });
  expect(JSON.parse(args.at(-1))).toEqual({ model: 'haiku', env: { A: '1', B: '' } });
  expect(withSettings(['--settings', 'own.json'], { fastMode: true })).toBeUndefined();
});

test('settings outrank the global config’s key, and that the environment’s', () => {
  const CLAUDE_CONFIG_DIR = folderWith({ '.claude.json': '{"env":{"ANTHROPIC_API_KEY":"global"}}' });
  const env = { CLAUDE_CONFIG_DIR, ANTHROPIC_API_KEY: 'shell' };
  expect(apiKeyOf(env, [{}])).toBe('global');
  expect(apiKeyOf(env, [{ env: { ANTHROPIC_API_KEY: 'settings' } }])).toBe('settings');
  expect(keyStatus('global', env, [{ env: { ANTHROPIC_AUTH_TOKEN: 'token' } }])).toBe('unanswered');
});

test('denied servers join the user’s managed settings, and only beside settings of the session’s own', () => {
  const args = withDeniedServers(['--settings=own.json', '--managed-settings={"disableAllHooks":true}'], ['bad']);
  expect(JSON.parse(args.at(-1))).toEqual({ disableAllHooks: true, deniedMcpServers: [{ serverName: 'bad' }] });
  expect(withDeniedServers([], ['bad'])).toEqual([]);
});

test('fast mode starts off where each session has to opt in', () => {
  expect(startsFast([{ fastMode: true }, {}])).toBe(true);
  expect(startsFast([{ fastMode: true }, { fastModePerSessionOptIn: true }])).toBe(false);
});

const [own, managed] = [{ statusLine: { command: 'own' } }, { statusLine: { command: 'managed' } }];

test.each([
  [own, {}, 'own'],
  [own, { allowManagedHooksOnly: true }, undefined],
  [own, { ...managed, allowManagedHooksOnly: true }, 'managed'],
  [own, { ...managed, disableAllHooks: true }, undefined],
  [{ ...own, disableAllHooks: true }, {}, undefined],
])('with the settings %j under the managed %j, the status line is %s', (settings, policy, command) => {
  const sources = [{ source: 'policySettings', settings: policy }];
  expect(statusCommand({ effective: { ...settings, ...policy }, sources })).toBe(command);
});
