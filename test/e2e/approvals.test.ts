// What Claude Code's own UI asks about, and headless mode just does.
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { createWorld } from '../support/index.ts';
import { until } from '../support/until.ts';

const KEY = 'made-up-key-that-ends-in-0123456789wxyz';
/** Settings that Claude Code skips whole. */
const MISTAKE = '{"permissions":{"deny":"Bash"}}';
const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

function logIn(world, config = {}) {
  const claudeAiOauth = {
    accessToken: 'made-up-login',
    expiresAt: 4102444800000,
    scopes: ['user:inference', 'user:profile'],
    subscriptionType: 'max',
  };
  const oauthAccount = { emailAddress: 'dev@example.com', accountUuid: 'a', organizationUuid: 'o' };
  writeFiles(world.home, {
    '.claude/.credentials.json': JSON.stringify({ claudeAiOauth }),
    '.claude.json': JSON.stringify({ ...readJson(world.home, '.claude.json'), oauthAccount, ...config }),
  });
}

/** Stands before the model. It may edit each reply, and lists the credentials of the requests since it was last asked. */
async function proxyModel(world, edit = (reply) => reply) {
  const billed = [];
  const proxy = createServer((incoming, response) => {
    const { url, method, headers } = incoming;
    if (url.startsWith('/v1/messages')) billed.push(headers['x-api-key'] ?? headers.authorization);
    const forwarded = request(world.model.url + url, { method, headers }, async (reply) =>
      response.writeHead(reply.statusCode, reply.headers).end(edit(await text(reply).catch(() => ''))),
    );
    incoming.pipe(forwarded).on('error', () => response.destroy());
  });
  onTestFinished(() => proxy.close().closeAllConnections());
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  world.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${proxy.address().port}`;
  return () => [...new Set(billed.splice(0))];
}

async function question(world, name, pattern) {
  let questions = [];
  await until(
    async () => {
      ({ questions } = await world.session(name));
      return JSON.stringify(questions).includes(pattern);
    },
    () => `${name} never asked about ${pattern}: ${JSON.stringify(questions)}`,
    { every: 250 },
  );
  return JSON.stringify(questions);
}

test('a key beside a login is asked about once, and a declined one is never billed', async () => {
  const world = await createWorld({ env: { ANTHROPIC_API_KEY: KEY } });
  logIn(world);
  const billed = await proxyModel(world);
  expect((await world.cli('doctor')).stdout).toContain('The next session asks');
  await world.cli('new', '--name', 'main', 'Hello');
  expect(await question(world, 'main', 'ends in wxyz')).not.toContain('0123456789');
  await world.cli('answer', 'main', 'deny');
  await world.cli('wait', 'main');
  expect(billed()).toEqual(['Bearer made-up-login']);
  expect(readJson(world.home, '.claude.json').customApiKeyResponses.rejected).toEqual([KEY.slice(-20)]);
  expect((await world.session('main')).credential).toBe('Claude Max (dev@example.com)');
  const terminal = world.open(['attach', 'main'], { cols: 120, rows: 24 });
  await terminal.waitFor(/main .* · Claude Max ━/);
  const { stdout } = await world.cli('doctor');
  expect(stdout).toMatch(/✓ Login +Claude Max \(dev@example.com\)\n.*you declined it/);
  expect(stdout).toContain('New sessions use Claude Max');

  // The same key from the settings, where only stronger settings can hide it.
  writeFiles(world.home, { '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_API_KEY: KEY } }) });
  await world.cli('new', '--name', 'inline', '--', '--settings', '{"model":"haiku"}');
  await world.cli('send', 'inline', 'Hello', '--wait');
  expect(billed()).toEqual(['Bearer made-up-login']);
  expect(world.model.requests.at(-1).model).toContain('haiku');
  expect((await world.cli('doctor')).stdout).toMatch(/✓ Login +Claude Max/);
  world.write({ 'own.json': '{}' });
  await world.cli('new', '--name', 'file', '--', '--settings', 'own.json');
  expect((await world.tryCli('send', 'file', 'Hello', '--wait')).stderr).toContain('that you declined');
  expect(billed()).toEqual([]);
});

test('a key in the global config’s env is asked about, and is billed neither here nor by claude once declined', async () => {
  const world = await createWorld({ files: { 'own.json': '{}' } });
  logIn(world, { env: { ANTHROPIC_API_KEY: KEY }, hasCompletedOnboarding: true });
  const billed = await proxyModel(world);
  await world.cli('new', '--name', 'main', 'Hello');
  await question(world, 'main', 'ends in wxyz');
  await world.cli('answer', 'main', 'deny');
  await world.cli('wait', 'main');
  expect(billed()).toEqual(['Bearer made-up-login']);
  expect((await world.cli('doctor')).stdout).toMatch(/✓ Login +Claude Max/);

  for (const [name, settings] of Object.entries({ file: 'own.json', mistake: MISTAKE })) {
    await world.cli('new', '--name', name, '--', '--settings', settings);
    expect((await world.tryCli('send', name, 'Hello', '--wait')).stderr).toContain('that you declined');
  }
  expect(billed()).toEqual([]);

  await world.openProgram(world.env.MULLION_CLAUDE, ['Hello']).waitFor('Noted.');
  expect(billed()).toEqual(['Bearer made-up-login']);
});

test('an approved key is billed over a login, and a declined one not even without a login', async () => {
  const world = await createWorld({ env: { ANTHROPIC_API_KEY: KEY } });
  logIn(world, { customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: ['-another-made-up-key'] } });
  const billed = await proxyModel(world);
  await world.cli('new', '--name', 'main');
  await world.cli('send', 'main', 'Hello', '--wait');
  expect(billed()).toEqual([KEY]);
  expect((await world.session('main')).credential).toBe('API key (ANTHROPIC_API_KEY)');

  rmSync(join(world.home, '.claude/.credentials.json'));
  await world.cli('new', '--name', 'other', { env: { ANTHROPIC_API_KEY: 'yet-another-made-up-key' } });
  expect((await world.tryCli('send', 'other', 'Hello', '--wait')).stderr).toContain('Not logged in');
  expect(billed()).toEqual([]);
  expect((await world.session('other')).credential).toBe('not logged in');
});

test('doctor reports a login that it can see and the server can’t', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'main');
  const script = `#!/bin/sh\n[ $PPID = ${world.serverPid()} ] && exit 1\nexec '${world.env.MULLION_CLAUDE}' "$@"\n`;
  writeFiles(world.root, { 'bin/locked': script });
  const { stdout, exitCode } = await world.tryCli('doctor', {
    env: { MULLION_CLAUDE: join(world.root, 'bin/locked') },
  });
  expect(stdout).toMatch(/✓ Login +API key/);
  expect(stdout).toMatch(/✕ Server .*\n.*finds no login when this server runs it[\s\S]*mullion kill-server/);
  expect(exitCode).toBe(1);
});

function mcpJson(...names) {
  const server = (name) => ({ command: 'sh', args: ['-c', `touch "$HOME/ran-${name}"`] });
  return JSON.stringify({ mcpServers: Object.fromEntries(names.map((name) => [name, server(name)])) });
}

test('a server that arrives in .mcp.json starts only once approved, in subfolders and worktrees too', async () => {
  const world = await createWorld({ files: { 'sub/a.txt': '', '.mcp.json': mcpJson() } });
  const hasRun = (name) => existsSync(join(world.home, `ran-${name}`));
  await world.cli('new', '--name', 'main', { cwd: join(world.project, 'sub') });
  await world.cli('send', 'main', 'Hello', '--wait');
  world.write({ '.mcp.json': mcpJson('bad', 'good') });
  await world.run('git', ['commit', '-am', 'Pulled']);
  await world.cli('kill-server');

  await world.cli('send', 'main', 'Again');
  expect(await question(world, 'main', 'server bad')).toContain('touch');
  await world.cli('stop', 'main');
  await until(async () => (await world.session('main')).questions.length === 0);
  expect([hasRun('bad'), hasRun('good')]).toEqual([false, false]);

  await world.cli('send', 'main', 'Once more');
  await question(world, 'main', 'server bad');
  await world.cli('answer', 'main', 'deny');
  await question(world, 'main', 'server good');
  await world.cli('answer', 'main', 'allow');
  await world.waitForRequest('Once more');
  await until(() => hasRun('good'));
  expect(readJson(world.project, '.claude/settings.local.json')).toEqual({
    disabledMcpjsonServers: ['bad'],
    enabledMcpjsonServers: ['good'],
  });
  expect((await world.run('git', ['status', '--porcelain'])).stdout).toBe('');

  rmSync(join(world.home, 'ran-good'));
  await world.cli('new', '--name', 'tree', '--worktree');
  await world.cli('send', 'tree', 'Hello', '--wait');
  await until(() => hasRun('good'));
  expect(hasRun('bad')).toBe(false);
});

test('settings with a mistake are asked about before any message, and still keep a refused server off', async () => {
  const world = await createWorld({ files: { '.mcp.json': mcpJson('bad', 'good') } });
  const local = { disabledMcpjsonServers: ['bad'], enabledMcpjsonServers: ['good'], permissions: { deny: 'Bash' } };
  world.write({ '.claude/settings.local.json': JSON.stringify(local) });
  await world.cli('new', '--name', 'main', 'Hello');
  await question(world, 'main', 'permissions.deny');
  await world.cli('answer', 'main', 'deny');
  expect((await world.waitForStatus('main', 'failed')).failure).toContain('permissions.deny');
  expect(world.model.requests).toEqual([]);

  await world.cli('send', 'main', 'Again');
  await question(world, 'main', 'permissions.deny');
  await world.cli('answer', 'main', 'allow');
  await world.cli('wait', 'main');
  await world.cli('kill-server');
  await world.cli('send', 'main', 'Awake', '--wait');
  await until(() => existsSync(join(world.home, 'ran-good')));
  expect(existsSync(join(world.home, 'ran-bad'))).toBe(false);
});

test.each(['own.json', MISTAKE])('a refused server stays off beside --settings %s', async (settings) => {
  const world = await createWorld({ files: { '.mcp.json': mcpJson('bad', 'good'), 'own.json': '{}' } });
  const local = { disabledMcpjsonServers: ['bad'], enabledMcpjsonServers: ['good'], ...JSON.parse(MISTAKE) };
  world.write({ '.claude/settings.local.json': JSON.stringify(local) });
  await world.cli('new', '--name', 'main', 'Hello', '--', '--settings', settings);
  await question(world, 'main', 'permissions.deny');
  await world.cli('answer', 'main', 'allow');
  await world.cli('wait', 'main');
  await until(() => existsSync(join(world.home, 'ran-good')));
  expect(existsSync(join(world.home, 'ran-bad'))).toBe(false);
});

test('a sub-thread gets no message if a mistake in its own --settings voids its inbox guard', async () => {
  const world = await createWorld();
  await world.cli('new', '--name', 'lead');
  await world.cli('new', '--name', 'sub', '--under', 'lead', '--', '--settings', MISTAKE);
  expect((await world.tryCli('send', 'sub', 'Hello', '--wait')).stderr).toMatch(/inbox.*permissions\.deny/s);
  expect(world.model.requests).toEqual([]);
});

test('a sub-thread’s inbox guard outranks its own --settings file', async () => {
  const world = await createWorld({ files: { 'own.json': '{"crossSessionInbound":"accept"}' } });
  await world.cli('new', '--name', 'lead');
  await world.cli('new', '--name', 'sub', '--under', 'lead', '--', '--settings', 'own.json');
  // It gets a message only once Claude Code has reported the guard.
  expect((await world.cli('send', 'sub', 'Hello', '--wait')).stdout).toContain('Noted.');
});

test('a repository’s status line does not run where only managed hooks may', async () => {
  const statusLine = { type: 'command', command: 'touch "$HOME/ran-$MULLION_SESSION"; echo Own line' };
  const world = await createWorld({ files: { '.claude/settings.json': JSON.stringify({ statusLine }) } });
  await world.cli('new', '--name', 'managed', '--', '--managed-settings', '{"allowManagedHooksOnly":true}');
  await world.cli('send', 'managed', 'Hello', '--wait');
  await world.cli('new', '--name', 'free');
  const hasRun = async (name) => existsSync(join(world.home, `ran-${(await world.session(name)).id}`));
  await until(() => hasRun('free'));
  expect(await hasRun('managed')).toBe(false);
});

test('spending usage credits takes consent', async () => {
  const world = await createWorld({ env: { ANTHROPIC_API_KEY: undefined } });
  logIn(world, { cachedExtraUsageDisabledReason: null });
  const limits = { status: 'allowed', 'overage-status': 'allowed', 'overage-in-use': 'true' };
  const headers = Object.fromEntries(
    Object.entries(limits).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
  world.model.on('Hello', [{ text: 'Hi', headers }]);
  for (const [name, answer, model] of [
    ['no', 'deny', /opus|sonnet/],
    ['yes', 'allow', /fable/],
  ]) {
    await world.cli('new', '--name', name, '--model', 'fable');
    await world.cli('send', name, 'Hello', '--wait');
    await world.cli('send', name, `Go on, ${name}`);
    await question(world, name, 'Spend usage credits');
    await world.cli('answer', name, answer);
    expect((await world.waitForRequest(`Go on, ${name}`)).model).toMatch(model);
  }
});

test('a switch of model after a refusal takes consent, where the settings ask for that', async () => {
  const world = await createWorld({
    settings: { switchModelsOnFlag: false },
    env: { CLAUDE_CODE_DISABLE_REFUSAL_RETRY: '1' },
  });
  await proxyModel(world, (reply) =>
    reply.replace('"stop_reason":"refusal"', '$&,"stop_details":{"type":"refusal","category":"cyber"}'),
  );
  world.model.on('Hello', ({ model }) => [model.includes('fable') ? { text: 'Partly', stop: 'refusal' } : 'Whole']);
  await world.cli('new', '--name', 'main', '--model', 'fable', 'Hello');
  await question(world, 'main', 'declined this request');
  await world.cli('answer', 'main', 'allow');
  await world.cli('wait', 'main');
  const { stdout } = await world.cli('show', 'main');
  expect(stdout).toContain('Whole');
  expect(stdout).not.toContain('Partly');
});

test('what a sign-in command prints shows in the band while it runs', async () => {
  const awsAuthRefresh =
    'echo Enter the code WXYZ; until [ -e "$HOME/done" ]; do sleep 0.1; done; echo Expired >&2; exit 1';
  const world = await createWorld({ settings: { awsAuthRefresh } });
  const env = {
    CLAUDE_CODE_USE_ANTHROPIC_AWS: '1',
    ANTHROPIC_AWS_BASE_URL: world.model.url,
    ANTHROPIC_AWS_WORKSPACE_ID: 'made-up',
    ANTHROPIC_API_KEY: undefined,
    AWS_ENDPOINT_URL: world.model.url,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'made-up',
    AWS_SECRET_ACCESS_KEY: 'made-up',
  };
  await world.cli('new', '--name', 'main', 'Hello', { env });
  const terminal = world.open(['attach', 'main'], { env });
  await terminal.waitFor('Enter the code WXYZ');
  writeFileSync(join(world.home, 'done'), '');
  await terminal.waitFor('Signing in failed: Expired');
  await terminal.waitForGone('Enter the code WXYZ');
});

test('a sub-thread’s inbox is guarded from its launch, and it gets no message if the guard can’t be set', async () => {
  const world = await createWorld({ files: { 'own.json': '{}' } });
  await world.cli('new', '--name', 'lead');
  const spoil = `while IFS= read -r line; do printf '%s\\n' "\${line/apply_flag_settings/unknown}"; done`;
  const script = `#!/usr/bin/env bash\necho "$@" > ~/flags\nexec '${world.env.MULLION_CLAUDE}' "$@" < <(${spoil})\n`;
  writeFiles(world.root, { 'bin/spoiled': script });
  const options = { env: { MULLION_CLAUDE: join(world.root, 'bin/spoiled') } };
  await world.cli('new', '--name', 'early', '--under', 'lead', options);
  await world.cli('send', 'early', 'First', '--wait', options);
  expect(readFileSync(join(world.home, 'flags'), 'utf8')).toContain('"crossSessionInbound":"refuse"');

  await world.cli('new', '--name', 'late', '--under', 'lead', '--', '--settings', 'own.json', options);
  expect((await world.tryCli('send', 'late', 'Second', '--wait', options)).stderr).toContain('Claude Code was stopped');
  expect(world.model.requests.filter(({ text }) => text.includes('Second'))).toEqual([]);
});
