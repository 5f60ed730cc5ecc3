import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../drills/support/server.ts';
import { createWorld, tool } from '../support/index.ts';

const textOf = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : null);
const lastMatch = (text, pattern) => [...text.matchAll(pattern)].at(-1);

async function start(settings = {}) {
  const world = await createWorld({
    files: { 'a.txt': 'zero' },
    settings: { permissions: { allow: ['Write'] }, ...settings },
  });
  const write = (file_path, content) => [
    { tools: [tool('Read', { file_path })] },
    { tools: [tool('Write', { file_path, content })] },
    'Done.',
  ];
  world.model.on(/Put \w+ in/, ({ text }) => {
    const [, content, name] = lastMatch(text, /Put (\w+) in (\w+)/g);
    return write(join(world.project, `${name}.txt`), content);
  });
  // Like a real model, it writes to the plan file that it was last told of.
  const planFile = (text) => lastMatch(text, /\/\S+\/plans\/[\w-]+\.md/g)[0];
  world.model.on(/^Plan \w+$/m, ({ text }) => write(planFile(text), lastMatch(text, /^Plan (\w+)$/gm)[1]));
  const request = async (method, name, words, params) => {
    const session = (await world.session(name)).id;
    const client = await connect(world);
    const [before] = words ? await client.request('sentMessages', { session, query: words }) : [];
    return client.request(method, { session, before, ...params });
  };
  return {
    world,
    request,
    say: (name, text) => world.cli('send', name, text, '--wait'),
    files: () => ['a', 'b', 'c'].map((name) => textOf(join(world.project, `${name}.txt`))),
    restore: (name, words) => request('rewind', name, words, { conversation: false, files: true }),
    lastPlanFile: () => planFile(world.model.requests.findLast(({ tools }) => tools.length > 0).text),
  };
}

test('earlier checkpoints can be restored after any number of rewinds, and after a restart', async () => {
  const { world, request, say, files, restore } = await start();
  await world.cli('new', '--name', 'main');
  for (const text of ['one in a', 'two in a', 'three in b', 'four in c']) await say('main', `Put ${text}`);
  await request('rewind', 'main', 'four', { conversation: true, files: false });
  expect(files()).toEqual(['two', 'three', 'four']);
  await request('rewind', 'main', 'three', { conversation: true, files: true });
  expect(files()).toEqual(['two', null, null]);
  await say('main', 'Put five in a');
  await world.reboot();
  await restore('main', 'five');
  expect(files()).toEqual(['two', null, null]);
  await restore('main', 'two');
  expect(files()).toEqual(['one', null, null]);
  await restore('main', 'one');
  expect(files()).toEqual(['zero', null, null]);
});

test('a duplicate, a fork and --fork have the checkpoints, and leave the original its own', async () => {
  const { world, request, say, files, restore } = await start();
  await world.cli('new', '--name', 'main');
  for (const text of ['one in a', 'two in a', 'three in b']) await say('main', `Put ${text}`);
  await request('fork', 'main');
  await request('fork', 'main', 'three');
  await world.cli('new', '--resume', (await world.session('main')).conversation, '--fork', '--name', 'resumed');
  for (const name of ['main-copy', 'main-fork', 'resumed', 'main']) {
    world.write({ 'a.txt': 'later', 'b.txt': 'later' });
    await restore(name, 'two');
    expect(files(), name).toEqual(['one', null, null]);
  }
});

test.each([
  ['the default folder', {}],
  ['plansDirectory', { plansDirectory: 'notes/plans' }],
])('a duplicate has its own plan file in %s', async (_, settings) => {
  const { world, request, say, restore, lastPlanFile } = await start(settings);
  await world.cli('new', '--name', 'main', '--permission-mode', 'plan');
  await say('main', 'Plan first');
  const original = lastPlanFile();
  await request('fork', 'main');
  await say('main-copy', 'Plan second');
  const own = lastPlanFile();
  expect([textOf(original), textOf(own)]).toEqual(['first', 'second']);
  await restore('main-copy', 'second');
  expect([textOf(original), textOf(own)]).toEqual(['first', 'first']);
  await restore('main-copy', 'first');
  expect([textOf(original), textOf(own)]).toEqual(['first', null]);
});

test('a duplicate made while a plan awaits approval goes on with the whole conversation and its own plan', async () => {
  const { world, request, say, lastPlanFile } = await start();
  world.model.on('Propose it', [
    { tools: [tool('ToolSearch', { query: 'select:ExitPlanMode' })] },
    { tools: [tool('ExitPlanMode', {})] },
  ]);
  await world.cli('new', '--name', 'main', '--permission-mode', 'plan');
  await say('main', 'Plan first');
  const original = lastPlanFile();
  await world.cli('send', 'main', 'Propose it');
  await world.waitForStatus('main', 'waiting');
  await request('fork', 'main');
  await request('fork', 'main-copy');
  await say('main-copy-copy', 'Plan second');
  expect(world.model.requests.at(-1).text).toMatch(/Plan first.*Propose it.*Plan second/s);
  expect([textOf(original), textOf(lastPlanFile())]).toEqual(['first', 'second']);

  await request('rewind', 'main-copy-copy', 'second', { conversation: true, files: true });
  expect(textOf(original)).toBe('first');
  await say('main-copy-copy', 'Plan third');
  expect(world.model.requests.at(-1).text).not.toContain('Plan second');
  expect([textOf(original), textOf(lastPlanFile())]).toEqual(['first', 'third']);
});
