import { cpSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../src/demo/sandbox.ts';
import { connect } from '../drills/support/server.ts';
import { bash, createWorld } from '../support/index.ts';

const SIZE = { cols: 200, rows: 40 };
const OTHER = { env: { DATABASE_URL: 'production' } };
const REPORT = 'echo "$CLAUDE_CONFIG_DIR,$DATABASE_URL,$(umask),$COLOURS" > seen';

/** A session named main, made in a shell with its own profile, database and umask. Other shells have none of them. */
async function start() {
  const world = await createWorld();
  const profile = join(world.home, 'work profile');
  const customApiKeyResponses = { approved: [world.env.ANTHROPIC_API_KEY.slice(-20)], rejected: [] };
  const config = JSON.parse(readFileSync(join(world.home, '.claude.json'), 'utf8'));
  writeFiles(profile, {
    '.claude.json': JSON.stringify({ ...config, hasCompletedOnboarding: true, customApiKeyResponses }),
    'settings.json': JSON.stringify({ permissions: { allow: ['Bash'] } }),
  });
  world.model.on('Remember', ['Remembered.']);
  world.model.on(/Report \w+/, ({ text }) => [
    { tools: [bash('sh report')] },
    `Did ${text.match(/Report \w+/g).at(-1)}.`,
  ]);
  world.write({ report: REPORT });
  await world.cli('ls');
  const env = { CLAUDE_CONFIG_DIR: profile, DATABASE_URL: 'staging', COLOURS: '\x1b[1m' };
  await world.run('sh', ['-c', 'umask 077; mullion new --name main --permission-mode default'], { env });
  await world.cli('send', 'main', 'Remember zebra', '--wait');
  const seen = () => {
    expect(world.model.requests.findLast(({ tools }) => tools.length > 0).text).toContain('Remember zebra');
    return readFileSync(join(world.project, 'seen'), 'utf8').trim();
  };
  const report = async (name, options = OTHER) => {
    await world.cli('send', name, 'Report now', '--wait', options);
    return seen();
  };
  return { world, profile, seen, report, own: `${profile},staging,0077,${env.COLOURS}` };
}

/** Claude Code's UI takes an Enter that comes with the text for part of a paste. */
async function sayThere(terminal, text) {
  await terminal.waitFor(/for shortcuts|shift\+tab to cycle/);
  terminal.type(text);
  await terminal.waitFor(new RegExp(`❯\\s${text}`));
  await terminal.press('enter');
}

test('a duplicate, a fork, a rewind and --fork from another shell run as the original does', async () => {
  const { world, report, own } = await start();
  await report('main');
  const { id: session, conversation } = await world.session('main');
  const client = await connect(world);
  const [before] = await client.request('sentMessages', { session, query: 'Report' });
  await client.request('fork', { session });
  await client.request('fork', { session, before });
  await world.cli(
    'new',
    '--resume',
    conversation,
    '--fork',
    '--name',
    'resumed',
    '--permission-mode',
    'default',
    OTHER,
  );
  await client.request('rewind', { session, before, conversation: true, files: false });
  for (const name of ['main-copy', 'main-fork', 'resumed', 'main']) expect(await report(name), name).toBe(own);
});

test('after a restart, --resume, a duplicate and the picker keep the profile and ask about the rest', async () => {
  const { world, profile, report } = await start();
  const { conversation } = await world.session('main');
  await world.cli('close', 'main');
  await world.reboot();

  await world.cli('new', '--resume', conversation, '--name', 'again', '--permission-mode', 'default', OTHER);
  const { questions } = await world.waitForStatus('again', 'waiting');
  expect(questions[0].summary).toContain('DATABASE_URL');
  await world.cli('answer', 'again', 'yes');
  expect(await report('again')).toBe(`${profile},production,0077,`);
  await world.reboot();

  const terminal = world.open(['attach', 'again'], { ...SIZE, ...OTHER });
  await terminal.waitFor('Did Report now.');
  await terminal.submit('/duplicate');
  await terminal.waitFor('again-copy ━');
  expect(await report('again-copy')).toBe(`${profile},production,0077,`);
  await world.cli('close', 'again');
  await terminal.submit(`/resume ${conversation} zebra`);
  await terminal.waitFor(/▸ again .*closed/);
  await terminal.waitFor(`CLAUDE_CONFIG_DIR='${profile}' claude --resume ${conversation}`);
  await terminal.press('enter');
  await terminal.waitFor('again ━');
  expect(await report('again')).toBe(`${profile},production,0077,`);
});

test('Claude Code’s own UI opens as the session runs, and asks first where a restart has lost that', async () => {
  const { world, profile, seen, own } = await start();
  const terminal = world.open(['attach', 'main'], { ...SIZE, ...OTHER });
  const reportThere = async (word) => {
    await sayThere(terminal, `Report ${word}`);
    await terminal.waitFor(`Did Report ${word}.`);
    await sayThere(terminal, '/exit');
    await terminal.waitFor(new RegExp(`Did Report ${word}.*Back from Claude Code’s own UI`, 's'));
    return seen();
  };
  await terminal.waitFor('Remembered.');
  await terminal.submit('/claude');
  expect(await reportThere('first')).toBe(own);

  await terminal.hangUp();
  await world.reboot();
  const second = world.open(['attach', 'main'], { ...SIZE, ...OTHER });
  await second.waitFor('Did Report first.');
  await second.press('ctrl+b', 'e');
  await second.waitFor('DATABASE_URL has changed');
  await world.cli('answer', 'main', 'yes');
  await sayThere(second, 'Report second');
  await second.waitFor('Did Report second.');
  expect(seen()).toBe(`${profile},production,0077,`);
});

test('/logout signs out of the session’s profile, and not the caller’s', async () => {
  const { world, profile } = await start();
  const login = JSON.stringify({ claudeAiOauth: { accessToken: 'scripted', scopes: ['user:inference'] } });
  const folders = [profile, join(world.home, '.claude')];
  for (const folder of folders) writeFiles(folder, { '.credentials.json': login });
  await world.cli('handoff', 'logout', 'main');
  const isSignedIn = (folder) =>
    statSync(join(folder, '.credentials.json'), { throwIfNoEntry: false })?.size === login.length;
  expect(folders.map(isSignedIn)).toEqual([false, true]);
});

test('the command that /claude-resume shows opens the conversation from any shell', async () => {
  const { world } = await start();
  const terminal = world.open(['attach', 'main'], SIZE);
  await terminal.waitFor('Remembered.');
  await terminal.submit('/claude-resume');
  await terminal.waitFor(/claude --resume [\da-f-]{36}/);
  const [command] = /cd .* --resume \S+/.exec(terminal.screen());
  await world.cli('close', 'main');
  writeFiles(world.root, { 'bin/claude': `#!/bin/sh\nexec '${world.env.MULLION_CLAUDE}' "$@"\n` });
  const own = world.openProgram('sh', ['-c', command], { ...SIZE, cwd: world.home });
  await own.waitFor('Remembered.');
  expect(own.screen()).toContain('Remember zebra');
});

test('a conversation that the user has copied into another profile goes on there', async () => {
  const { world, profile, seen } = await start();
  const { conversation } = await world.session('main');
  await world.cli('close', 'main');
  for (const name of ['projects', 'settings.json'])
    cpSync(join(profile, name), join(world.home, '.claude', name), { recursive: true });
  await world.cli('new', '--resume', conversation, '--name', 'moved', '--permission-mode', 'default', OTHER);
  await world.cli('send', 'moved', 'Report now', '--wait');
  expect(seen()).toMatch(/^,production,/);
});
