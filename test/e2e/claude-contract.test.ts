// What Mullion relies on in Claude Code that its SDK does not promise, where no test of a feature would notice a change.
// docs/claude-code.md has the whole list.

import { randomUUID } from 'node:crypto';
import { existsSync, globSync, readFileSync, utimesSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { query } from '@anthropic-ai/claude-agent-sdk';
import { expect, onTestFinished, test } from 'vitest';
import { bash, createWorld, Hold, until, workflow } from '../support/index.ts';

const SIZE = { cols: 110, rows: 40 };
const PROMPT = /for shortcuts|shift\+tab to cycle/;
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Runs Claude Code through the SDK alone. `messages` fills with its stream. */
function startClaude(world) {
  const prompt = new PassThrough({ objectMode: true });
  const claude = query({
    prompt,
    options: {
      cwd: world.project,
      env: { ...world.env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' },
      pathToClaudeCodeExecutable: world.env.MULLION_CLAUDE,
      extraArgs: { 'replay-user-messages': null },
    },
  });
  const messages = [];
  const reading = (async () => {
    for await (const message of claude) messages.push(message);
  })();
  onTestFinished(async () => {
    prompt.end();
    await reading;
  });
  const say = async (content) => {
    const uuid = randomUUID();
    prompt.write({ type: 'user', uuid, parent_tool_use_id: null, message: { role: 'user', content } });
    await expect
      .poll(() => messages.findLast(({ subtype }) => subtype === 'session_state_changed')?.state)
      .toBe('idle');
    return uuid;
  };
  return { messages, say };
}

/** Leaves Claude Code set up, with neither the folder nor the key answered for. */
function forgetAnswers(world) {
  const path = join(world.home, '.claude.json');
  writeFileSync(path, JSON.stringify({ hasCompletedOnboarding: true }));
  return path;
}

test('the stream says when a message is taken, and when the session is idle', async () => {
  const { messages, say } = startClaude(await createWorld());
  const uuid = await say('Hello');

  expect(messages).toContainEqual(
    expect.objectContaining({ type: 'command_lifecycle', command_uuid: uuid, state: 'started' }),
  );
  expect(messages).toContainEqual(expect.objectContaining({ type: 'user', uuid, isReplay: true }));
  const states = messages.filter(({ subtype }) => subtype === 'session_state_changed').map(({ state }) => state);
  expect(states).toEqual(['running', 'idle']);
});

test('Claude Code knows narration by the same signature as Mullion', async () => {
  const world = await createWorld();
  world.model.on('Advise', [{ thinking: 'A thought.', narration: 'A word.', text: 'Done.' }]);
  const { messages, say } = startClaude(world);
  await say('Advise');

  const narrated = messages.flatMap(({ message, narration_block_indexes: indexes = [] }) =>
    indexes.map((index) => message.content[index].thinking),
  );
  expect(narrated).toEqual(['A word.']);
});

test('a running Claude Code registers its conversation and its start time', async () => {
  const world = await createWorld();
  const { messages, say } = startClaude(world);
  await say('Hello');

  const [entry] = globSync(join(world.home, '.claude/sessions/*.json')).map(readJson);
  expect(entry.sessionId).toBe(messages.find(({ subtype }) => subtype === 'init').session_id);
  if (process.platform !== 'linux') return expect(Date.parse(entry.procStart)).not.toBeNaN();
  const stat = readFileSync(`/proc/${entry.pid}/stat`, 'utf8');
  expect(entry.procStart).toBe(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[19]);
});

test('the trust and the key that were accepted in claude hold in Mullion, and claude locks their file', async () => {
  const world = await createWorld();
  forgetAnswers(world);
  const changed = new Set();
  const watcher = watch(world.home, (_, name) => changed.add(name));
  onTestFinished(() => watcher.close());
  expect((await world.tryCli('new')).stderr).toContain('--trust');

  const own = world.openProgram(world.env.MULLION_CLAUDE, [], SIZE);
  await choose(own, 'Yes, I trust', 'Do you want to use this API key');
  await choose(own, 'Yes', PROMPT);
  await own.hangUp();

  expect(changed).toContain('.claude.json.lock');
  await world.cli('new', '--name', 'main');
  expect((await world.cli('send', 'main', 'Hello', '--wait')).stdout).toBe('Noted.');
});

/** Picks a row of a dialog in Claude Code's own UI, which ignores keys at first. */
async function choose(terminal, row, next) {
  const isOnRow = () => new RegExp(`❯\\s+(\\d\\.\\s+)?${row}`).test(terminal.screen());
  const pressUntil = (key, check) =>
    until(async () => check() || void (await terminal.press(key)), terminal.screen.bind(terminal), { every: 1000 });
  await terminal.waitFor(row);
  await pressUntil('down', isOnRow);
  await pressUntil('enter', () => new RegExp(next).test(terminal.screen()));
}

test('a key that was approved in Mullion is not asked about in claude', async () => {
  const world = await createWorld();
  const projects = { [world.project]: { hasTrustDialogAccepted: true } };
  writeFileSync(join(world.home, '.claude.json'), JSON.stringify({ hasCompletedOnboarding: true, projects }));
  await world.cli('new', '--name', 'main');
  await world.waitForStatus('main', 'waiting');
  await world.cli('answer', 'main', 'allow');
  await world.cli('send', 'main', 'Hello', '--wait');

  const screen = await world.openProgram(world.env.MULLION_CLAUDE, [], SIZE).waitFor(PROMPT);
  expect(screen).not.toContain('Not logged in');
});

test('an import has the title, a message that joined a turn, and what came before a compaction', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } } });
  const hold = new Hold();
  world.model.on('Tidy up', [{ hold, tools: [bash('true')] }]);
  await world.cli('new', '--name', 'own-title');
  for (const text of ['Hello', '/compact']) await world.cli('send', 'own-title', text, '--wait');
  await world.cli('send', 'own-title', 'Tidy up');
  await hold.reached;
  await world.cli('send', 'own-title', 'Also this');
  hold.release();
  await world.cli('wait', 'own-title');
  const { conversation } = await world.session('own-title');
  await world.cli('close', 'own-title');

  const { name } = await world.json('new', '--resume', conversation);
  expect(name).toBe('own-title');
  expect((await world.cli('show', name)).stdout).toMatch(/❯ Hello.*compacted.*❯ Tidy up.*❯ Also this/s);
});

test('a workflow agent’s whole result is in the run’s journal', async () => {
  const world = await createWorld({ settings: { permissions: { allow: ['Workflow'] } } });
  const result = `${'Many words. '.repeat(200)}The end.`;
  const phases = { Scan: [{ label: 'one', steps: [result] }] };
  world.model.on('Review', [{ tools: [workflow(world.model, { name: 'review', phases })] }, 'Launched.']);
  await world.cli('new', '--name', 'main', 'Review');
  await world.cli('wait', 'main');

  const [{ runId, agents }] = await world.json('runs');
  const [journal] = globSync(join(world.home, '.claude/projects/*/*/subagents/workflows', runId, 'journal.jsonl'));
  const records = readFileSync(journal, 'utf8').trim().split('\n').map(JSON.parse);
  expect(records).toContainEqual(expect.objectContaining({ type: 'result', agentId: agents[0].agentId, result }));
});

test('the clean-up goes by the time of a conversation’s file, and not by those of its entries', async () => {
  const world = await createWorld();
  const longAgo = new Date(Date.now() - 40 * 24 * 3600_000);
  const [old, renewed] = ['old', 'renewed'].map(() => {
    const sessionId = randomUUID();
    const message = { role: 'user', content: 'Hello' };
    const entry = { parentUuid: null, type: 'user', message, uuid: randomUUID(), sessionId, timestamp: longAgo };
    const path = `../.claude/projects/past/${sessionId}.jsonl`;
    world.write({ [path]: `${JSON.stringify(entry)}\n` });
    return join(world.project, path);
  });
  utimesSync(old, longAgo, longAgo);

  await world.cli('new', '--name', 'main', 'Hello');
  await expect.poll(() => existsSync(join(world.home, '.claude/.last-cleanup'))).toBe(true);
  expect([old, renewed].map(existsSync)).toEqual([false, true]);
});
