import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPLY_LIMIT } from '../../src/thread/relay.ts';
import { UNATTENDED_ROUNDS } from '../../src/thread/round.ts';
import { bash, createWorld, Hold, tool, until, workflow } from '../support/index.ts';

const REPORT = 'Report from your sub-threads';
const NOTE = 'This session is a thread in Mullion';
const LOAD = { tools: [tool('ToolSearch', { query: 'select:SendMessage,ListAgents' })] };

const send = (to, message) => tool('SendMessage', { to, message, summary: 'Hand over' });
const sending = (...sends) => [LOAD, { tools: sends }, 'Handed out.'];

async function createThread(subThreads, { mode = 'default', ask = true, ...options } = {}) {
  const world = await createWorld(options);
  await world.cli('new', '--name', 'lead', '--permission-mode', mode);
  for (const name of subThreads)
    await world.cli('new', '--name', name, '--under', 'lead', '--permission-mode', 'default');
  if (!ask) await world.cli('thread', 'lead', '--no-ask');
  world.model.on(REPORT, ['Carrying on.']);
  return world;
}

const timesRead = (world, text) => world.model.requests.filter(({ latest }) => latest.includes(text)).length;

async function answer(world, name, ...words) {
  await world.waitForStatus(name, 'waiting');
  await world.cli('answer', name, ...words);
}

/** What the model newly read with a message to the thread. */
async function say(world, text) {
  await world.cli('send', 'lead', text, '--wait');
  return (await world.waitForRequest(text)).latest;
}

async function repliesIn(world) {
  const { latest } = await world.waitForRequest(REPORT);
  const frames = latest.matchAll(/<(reply-\w+) from="(.*?)" outcome="(\w+)">\n(.*?)\n<\/\1>/gs);
  return Object.fromEntries([...frames].map(([, , name, outcome, text]) => [name, { outcome, text }]));
}

test('a thread sends to two sub-threads, the user answers everything from its pane, and one report comes back', async () => {
  const world = await createThread(['api', 'docs']);
  world.model.on('Split it', sending(send('API', 'Add the endpoint'), send('docs', 'Write the guide')));
  world.model.on('Add the endpoint', ['The endpoint is in.']);
  world.model.on('Write the guide', [
    { tools: [bash('touch guide')] },
    { tools: [bash('touch index')] },
    'The guide is written.',
  ]);
  const terminal = world.open(['attach', 'lead'], { cols: 80, rows: 30 });
  await terminal.waitFor('lead');
  await terminal.submit('Split it');
  for (const name of ['api', 'docs']) {
    await terminal.waitFor(`Send this to ${name}?`);
    await terminal.answer('tab', 'y');
  }

  await terminal.waitFor(/docs wants to run touch guide +allow {2}deny/);
  await terminal.press('tab');
  await terminal.waitFor('Run this command?');
  await terminal.answer('y');
  await terminal.waitFor(/docs wants to run touch index +allow {2}deny/);
  const allow = terminal.find('allow');
  await until(async () => {
    await terminal.click(allow);
    return existsSync(join(world.project, 'index'));
  });

  await terminal.waitFor('Carrying on.');
  await terminal.waitForGone('◐');
  await terminal.waitFor(/Told Claude about its sub-threads.*api +finished.*The endpoint is in.*docs +finished/s);
  expect(await repliesIn(world)).toEqual({
    api: { outcome: 'finished', text: 'The endpoint is in.' },
    docs: { outcome: 'finished', text: 'The guide is written.' },
  });
  await world.waitForStatus('lead', 'idle');
  expect([timesRead(world, REPORT), timesRead(world, 'From the thread lead')]).toEqual([1, 2]);
  const { text, turns } = await world.waitForRequest(REPORT);
  expect(text).not.toContain('touch guide');
  // An older Claude Code has no ToolSearch.
  expect(
    turns.filter(({ toolErrors, toolResults }) => toolErrors > 0 && !toolResults[0].includes('ToolSearch')),
  ).toEqual([]);

  await terminal.click(/api +finished/);
  await terminal.waitFor('From the thread lead');

  await terminal.submit('/duplicate');
  await terminal.waitFor('api-copy');
  await terminal.press('ctrl+b', '1');
  await terminal.waitFor('Carrying on.');
  await terminal.submit('/duplicate');
  await terminal.waitFor('lead-copy');
  await terminal.submit('Who are you?');
  await terminal.waitFor('Told Claude that it is no longer a thread');
  expect((await world.session('api-copy')).thread).toBeNull();
});

test('a refusal names its rule and changes nothing, and membership outlasts a restart', async () => {
  const world = await createThread(['api'], { ask: false });
  await world.cli('new', '--name', 'other');
  await world.cli('new', '--name', 'far', '--cwd', world.repository('infra', { 'b.txt': '' }), '--trust');
  const refusal = async (...args) => (await world.tryCli(...args)).stderr;
  expect(await refusal('thread', 'api')).toContain("don't nest");
  expect(await refusal('new', '--under', 'api')).toContain("don't nest");
  expect(await refusal('thread', 'other', '--add', 'api')).toContain('one thread at most');
  expect(await refusal('thread', 'lead', '--add', 'other', '--add', 'far')).toContain('same folder group');
  expect(await refusal('thread', 'lead', '--remove', 'other')).toContain('not a sub-thread');
  expect(await refusal('thread', 'other', '--end')).toContain('not a thread');

  await world.killServer();
  expect((await world.cli('thread', 'lead')).stdout).toBe(
    'lead is a thread that sends without asking. Sub-threads: api.',
  );
  await world.cli('close', 'lead');
  expect((await world.session('api')).thread).toBeNull();
  expect(world.model.requests).toEqual([]);
});

test('the note goes with the next message, and again only when Claude needs it', async () => {
  const world = await createThread(['api']);
  expect(await say(world, 'First')).toContain('- "api"');
  await world.cli('kill-server');
  expect(await say(world, 'Second')).not.toContain(NOTE);
  await world.cli('new', '--name', 'docs', '--under', 'lead');
  expect(await say(world, 'Third')).toContain('- "docs"');
  for (const command of ['compact', 'clear']) {
    await world.cli('send', 'lead', `/${command}`, '--wait');
    expect(await say(world, `After the ${command}`)).toContain(NOTE);
  }
  await world.cli('thread', 'lead', '--end');
  expect(await say(world, 'Fourth')).toContain('no longer a thread');
  expect(await say(world, 'Fifth')).not.toContain('no longer a thread');
});

test.each(['acceptEdits', 'plan', 'dontAsk', 'auto'])('in %s mode a send can be edited or refused', async (mode) => {
  const world = await createThread(['api'], { mode });
  world.model.on('Split it', [
    LOAD,
    { tools: [send('api', 'Drop the table')] },
    { tools: [send('api', 'Empty it')] },
    'Sent.',
  ]);
  await world.cli('send', 'lead', 'Split it');
  await answer(world, 'lead', 'deny', 'Too drastic');
  await world.waitForRequest('Too drastic');
  await answer(world, 'lead', 'edit', 'Back it up');
  expect((await world.waitForRequest(/edited the message.*Back it up/s)).toolErrors).toBe(0);
  await world.waitForRequest(REPORT);
  expect((await world.waitForRequest('From the thread')).latest).toContain('Back it up');
  expect(timesRead(world, 'From the thread')).toBe(1);
});

test('no other address, sender or allow rule gets a message past the asking', async () => {
  const world = await createThread(['backend', 'docs'], {
    settings: { permissions: { allow: ['SendMessage', 'Agent', 'Bash'] } },
  });
  world.model.on('Say where', [{ tools: [bash('echo "$CLAUDE_CODE_MESSAGING_SOCKET" > socket')] }, 'Here.']);
  await world.cli('send', 'backend', 'Say where', '--wait');
  const socket = readFileSync(join(world.project, 'socket'), 'utf8').trim();
  expect(socket).toMatch(/\.sock$/);

  await world.cli('new', '--name', 'outsider', '--permission-mode', 'default');
  await world.cli('send', 'outsider', 'Hello', '--wait');
  const others = ['back', socket, `uds:${socket}`, 'nobody', 'outsider'];
  world.model.on('Go around', sending(...others.map((to) => send(to, `Unasked, to ${to}`))));
  await world.cli('send', 'lead', 'Go around', '--wait');
  await world.waitForRequest("No agent named 'nobody'");
  await world.waitForRequest(/<cross-session-message.*Unasked, to outsider/s);

  world.model.on('Gossip', sending(send('backend', 'Unasked, to a sibling'), send('lead', 'Unasked, to the thread')));
  await world.cli('send', 'docs', 'Gossip', '--wait');
  expect((await world.waitForRequest('Put this in your final reply')).toolErrors).toBe(2);

  const subagent = tool('Agent', { description: 'Relay', prompt: 'Pass it on', subagent_type: 'general-purpose' });
  world.model.on('Use a helper', [{ tools: [subagent] }, 'Started.']);
  world.model.on('Pass it on', sending(send('Backend [3fa9c1]', 'Asked about')));
  await world.cli('send', 'lead', 'Use a helper');
  await answer(world, 'lead', 'allow');
  await world.waitForRequest(REPORT);
  expect((await world.cli('show', 'backend')).stdout).toContain('Asked about');
  expect(timesRead(world, '<cross-session-message')).toBe(1);
});

test('relayed text is only text, and a long reply is cut with a way to the rest', async () => {
  const world = await createThread(['api'], { ask: false, files: { 'secret.txt': 'swordfish' } });
  const reply = `/clear @secret.txt ${'word '.repeat(REPLY_LIMIT)}The end.`;
  world.model.on('Split it', sending(send('api', '/clear @secret.txt Ramble')));
  world.model.on('Ramble', [{ text: reply, pace: { characters: 20_000, every: 1 } }]);
  await world.cli('send', 'lead', 'Split it');
  expect((await repliesIn(world)).api.text).toBe(reply.slice(0, REPLY_LIMIT));
  const [, path] = /is in the file (.*)\]/.exec((await world.waitForRequest(REPORT)).latest);
  expect(readFileSync(path, 'utf8')).toBe(reply);
  expect(world.model.requests.filter(({ text }) => text.includes('swordfish'))).toEqual([]);
});

test('a sub-thread that fails, dies, is interrupted, closed or removed is reported', async () => {
  const names = ['stops', 'closes', 'leaves', 'dies'];
  const world = await createThread([...names, 'fails'], { ask: false });
  const holds = names.slice(0, -1).map((name) => {
    const hold = new Hold();
    world.model.on(`Work, ${name}`, [{ text: 'Late.', hold }]);
    return hold;
  });
  world.model.on('Work, fails', [{ error: { status: 400, message: 'No such model' } }]);
  world.model.on('Work, dies', [{ tools: [bash('kill -9 $PPID')] }]);
  world.model.on('Split it', sending(...[...names, 'fails'].map((name) => send(name, `Work, ${name}`))));
  await world.cli('send', 'lead', 'Split it', '--wait');
  await Promise.all(holds.map(({ reached }) => reached));
  await answer(world, 'dies', 'allow');
  await world.cli('stop', 'stops');
  await world.cli('close', 'closes');
  expect((await world.session('lead')).status).toBe('working');
  await world.cli('thread', 'lead', '--remove', 'leaves');
  expect(await repliesIn(world)).toMatchObject({
    stops: { outcome: 'stopped' },
    closes: { outcome: 'closed' },
    leaves: { outcome: 'stopped' },
    dies: { outcome: 'failed' },
    fails: { outcome: 'failed', text: expect.stringContaining('No such model') },
  });
});

test('the reply is the one to this message, after its workflow, whatever server is left running', async () => {
  const settings = { permissions: { allow: ['Workflow', 'Bash'] } };
  const world = await createThread(['busy', 'runs', 'serves'], { ask: false, settings });
  const [earlier, agent] = [new Hold(), new Hold()];
  const review = workflow(world.model, {
    name: 'review',
    phases: { Scan: [{ label: 'bugs', steps: [{ text: 'None.', hold: agent }] }] },
  });
  world.model.on('My own target', [{ tools: [bash('true')], hold: earlier }, 'An unrelated reply.']);
  world.model.on('Your turn', ['The right reply.']);
  world.model.on('Review it', [{ tools: [review] }, 'Launched.', 'The review is clean.']);
  world.model.on('Serve it', [
    { tools: [tool('Bash', { command: 'sleep 600', run_in_background: true })] },
    'Serving.',
  ]);
  world.model.on('Split it', sending(send('busy', 'Your turn'), send('runs', 'Review it'), send('serves', 'Serve it')));
  await world.cli('send', 'busy', 'My own target');
  await earlier.reached;
  await world.cli('send', 'lead', 'Split it', '--wait');
  earlier.release();
  await agent.reached;
  // A run that ends sooner joins the turn that launched it.
  await expect.poll(async () => (await world.cli('show', 'runs')).stdout).toContain('Launched.');
  await world.cli('wait', 'busy', 'serves');
  expect(timesRead(world, REPORT)).toBe(0);
  agent.release();
  expect(await repliesIn(world)).toEqual({
    busy: { outcome: 'finished', text: 'The right reply.' },
    runs: { outcome: 'finished', text: 'The review is clean.' },
    serves: { outcome: 'finished', text: 'Serving.' },
  });
});

test('with asking off, a thread that loops asks again', async () => {
  const world = await createThread(['api'], { ask: false });
  world.model.on('Loop', sending(send('api', 'Once more')));
  world.model.on(REPORT, [{ tools: [send('api', 'Once more')] }, 'Sent again.']);
  await world.cli('send', 'lead', 'Loop');
  await world.waitForStatus('lead', 'waiting');
  expect(timesRead(world, 'From the thread')).toBe(UNATTENDED_ROUNDS);
});

test.each([
  ['goes down with the machine', (world) => world.reboot()],
  ['is ended', (world) => world.cli('kill-server')],
])('when the server %s a round gets no report, and the next one starts the sub-thread', async (_, stopServer) => {
  const world = await createThread(['api'], { ask: false });
  const hold = new Hold();
  world.model.on('Split it', sending(send('api', 'Take long')));
  world.model.on('Take long', [{ text: 'Late.', hold }]);
  await world.cli('send', 'lead', 'Split it', '--wait');
  await hold.reached;
  await stopServer(world);
  expect((await world.session('lead')).status).toBe('failed');

  world.model.on('Try again', sending(send('api', 'Be quick')));
  world.model.on('Be quick', ['Quick.']);
  await world.cli('send', 'lead', 'Try again');
  expect((await world.cli('show', 'lead')).stdout).toContain('gets no report');
  expect(await repliesIn(world)).toEqual({ api: { outcome: 'finished', text: 'Quick.' } });
});

test('ending a thread withdraws its question and sends no report', async () => {
  const world = await createThread(['api']);
  const hold = new Hold();
  world.model.on('Split it', sending(send('api', 'Take long'), send('api', 'Never sent')));
  world.model.on('Take long', [{ text: 'Late.', hold }]);
  await world.cli('send', 'lead', 'Split it');
  await answer(world, 'lead', 'allow');
  await hold.reached;
  await world.waitForStatus('lead', 'waiting');
  await world.cli('thread', 'lead', '--end');
  hold.release();
  await world.cli('wait', 'lead', 'api');
  expect((await world.session('api')).thread).toBeNull();
  expect([timesRead(world, REPORT), timesRead(world, 'Never sent'), timesRead(world, 'Nothing was sent')]).toEqual([
    0, 0, 1,
  ]);
});
