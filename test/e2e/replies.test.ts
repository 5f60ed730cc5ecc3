import { expect, test } from 'vitest';
import { printed, RELEASE } from '../gate/samples.ts';
import { reply } from '../support/hosted.ts';
import { bash, createWorld, Hold, tool, until } from '../support/index.ts';

const REPORT = 'Report from your sub-threads';
const NARRATED = [
  { thinking: 'A private thought.', narration: 'Use Redis or use Postgres.', tools: [bash('echo looked')] },
  'Which of the above?',
];

async function start(options) {
  const world = await createWorld({ settings: { permissions: { allow: ['Bash'] } }, ...options });
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  return world;
}

/** For a response that leaves no trace in the conversation, so that its retry would get the same step. */
function firstThen(first, then) {
  let requests = 0;
  return () => (requests++ === 0 ? first : then);
}

const queueOf = async (world, name) => (await world.json('show', name)).queue.map(({ text }) => text);

/** Has a new thread, `lead`, send `Do the task` to `main`. */
async function delegate(world) {
  await world.cli('new', '--name', 'lead', '--permission-mode', 'default');
  await world.cli('thread', 'lead', '--add', 'main', '--no-ask');
  world.model.on('Hand it out', [
    { tools: [tool('ToolSearch', { query: 'select:SendMessage' })] },
    { tools: [tool('SendMessage', { to: 'main', message: 'Do the task', summary: 'Hand over' })] },
    'Handed out.',
  ]);
  await reply(world, 'lead', 'Hand it out');
}

async function reportOf(world) {
  const { latest } = await world.waitForRequest(REPORT);
  const [, , outcome, text] = /<(reply-\w+) from="main" outcome="(\w+)">\n(.*?)\n<\/\1>/s.exec(latest);
  return { outcome, text };
}

test('narration is text on the screen, in show and in an import, and thinking stays folded', async () => {
  const world = await start();
  world.model.on('Advise me', NARRATED);
  const terminal = world.open(['attach', 'main'], { cols: 80, rows: 30 });
  await terminal.waitFor('main');
  await terminal.submit('Advise me');
  await terminal.waitFor(/Thinking.*Use Redis or use Postgres\..*Which of the above\?/s);
  expect(terminal.screen()).not.toContain('A private thought.');
  const { conversation } = await world.waitForStatus('main', 'idle');
  expect((await world.cli('show', 'main')).stdout).toMatch(/^Use Redis or use Postgres\.$/m);

  await world.cli('close', 'main');
  await world.cli('new', '--name', 'again', '--resume', conversation);
  expect((await world.cli('show', 'again')).stdout).toMatch(/^Use Redis or use Postgres\.$/m);
});

test('send --wait prints the whole of a reply that came in parts', async () => {
  const world = await start();
  world.model.on('Go long', [{ text: 'One, t', stop: 'max_tokens' }, { text: 'wo, th', stop: 'max_tokens' }, 'ree.']);
  world.model.on('Go on a bad line', [{ text: 'Four, f', reset: 'after-block' }, 'ive.']);
  world.model.on('Go again', firstThen([{ text: 'Lost wo', reset: 'in-block' }], ['Six.']));
  world.model.on('Go in blocks', [{ narration: 'Seven.', text: 'Eight.' }]);

  expect(await reply(world, 'main', 'Go long')).toBe('One, two, three.');
  expect(await reply(world, 'main', 'Go on a bad line')).toBe('Four, five.');
  expect(await reply(world, 'main', 'Go again')).toBe('Six.');
  expect(await reply(world, 'main', 'Go in blocks')).toBe('Seven.\n\nEight.');
});

test('each send --wait behind a running turn gets its own, and a typed message joins the running one', async () => {
  const world = await start();
  const hold = new Hold();
  world.model.on('Work', [{ hold, tools: [bash('true')] }, 'Worked.']);
  world.model.on('Also this', ['Worked, with that.']);
  const questions = ['First?', 'Second?', 'Third?'];
  for (const question of questions) world.model.on(question, [`Reply to ${question}`]);
  const running = reply(world, 'main', 'Work');
  await hold.reached;
  const waiting = [];
  for (const question of questions) {
    waiting.push(reply(world, 'main', question));
    await until(async () => (await queueOf(world, 'main')).includes(question));
  }
  await world.cli('send', 'main', 'Also this');
  hold.release();

  expect(await Promise.all([running, ...waiting])).toEqual([
    'Worked, with that.',
    ...questions.map((question) => `Reply to ${question}`),
  ]);
});

// The oldest Claude Code keeps such a response in its conversation.
test.skipIf(process.env.MULLION_TEST_CLAUDE)(
  'a response that Claude Code drops leaves the screen and show',
  async () => {
    const world = await start();
    const hold = new Hold();
    // A stop for a tool call, with no call, is what Claude Code makes of one that it can't parse.
    world.model.on('Try it', firstThen([{ text: ['A broken', hold, ' call.'], stop: 'tool_use' }], ['A good one.']));
    const terminal = world.open(['attach', 'main'], { cols: 80, rows: 24 });
    await terminal.waitFor('main');
    await terminal.submit('Try it');
    await terminal.waitFor('A broken');
    hold.release();
    await terminal.waitFor('A good one.');

    await terminal.waitForGone('A broken');
    expect((await world.json('show', 'main')).items.map(({ kind }) => kind)).toEqual(['message', 'text']);
  },
);

test("a thread's report has the narration and every part of the reply", async () => {
  const world = await start();
  world.model.on('Do the task', [NARRATED[0], { text: 'Which of ', stop: 'max_tokens' }, 'the above?']);
  await delegate(world);

  expect(await reportOf(world)).toEqual({
    outcome: 'finished',
    text: 'Use Redis or use Postgres.\n\nWhich of the above?',
  });
});

test('a sub-thread that is corrected during its last reply reports the corrected one', async () => {
  const world = await start();
  const hold = new Hold();
  world.model.on('Do the task', [{ text: ['It is', hold, ' red.'] }]);
  world.model.on('No, blue', ['It is blue.']);
  await delegate(world);
  await hold.reached;
  await world.cli('send', 'main', 'No, blue');
  hold.release();

  expect(await reportOf(world)).toEqual({ outcome: 'finished', text: 'It is blue.' });
});

test('a sub-thread at a gate reports once the answer has been worked on', async () => {
  const world = await start({ files: { 'gate.txt': printed(RELEASE) } });
  world.model.on('Do the task', [{ tools: [bash('cat gate.txt')] }, 'Your call.']);
  world.model.on(/^yes$/m, ['Shipped.']);
  await delegate(world);
  await world.waitForStatus('main', 'waiting');
  expect((await world.session('lead')).status).toBe('working');
  await world.cli('answer', 'main', 'yes');

  expect(await reportOf(world)).toEqual({ outcome: 'finished', text: 'Shipped.' });
});
