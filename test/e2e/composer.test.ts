import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { identify } from '../../src/system/processes.ts';
import { createWorld, Hold } from '../support/index.ts';
import { PNG } from '../support/scratch.ts';
import { createHost } from '../support/ssh.ts';
import { until } from '../support/until.ts';

async function attach(world, ...args) {
  const terminal = world.open(['attach', 'main', ...args], { cols: 100, rows: 30 });
  await terminal.waitFor('❯');
  return terminal;
}

async function start(options) {
  const world = await createWorld(options);
  await world.cli('new', '--name', 'main');
  return { world, terminal: await attach(world) };
}

test('a draft with a large paste and an image outlives a restart, and reaches Claude exactly', async () => {
  const { world, terminal } = await start();
  const log = `${'größe\t日本 \x1b[31m $& line\n'.repeat(40_000)}end`;
  writeFileSync(join(world.home, 'my shot.png'), PNG);
  terminal.type('Look at');
  await terminal.press('shift+enter');
  terminal.paste(log.replaceAll('\n', '\r'));
  terminal.paste(`${world.home}/my\\ shot.png `);
  terminal.type('please');
  const draft = '[Pasted 40k lines][Image my shot.png] please';
  await terminal.waitFor(draft);
  await terminal.press('ctrl+b', 'd');
  await terminal.waitForExit();
  await world.cli('kill-server');

  const again = await attach(world);
  await again.waitFor(draft);
  await again.click('please');
  await again.submit('now ');
  const { body } = await world.waitForRequest('now please');
  const blocks = body.messages.flatMap(({ content }) => content);
  expect(blocks.some(({ text }) => text?.trimEnd() === `Look at\n${log}[Image #1] now please`)).toBe(true);
  expect(blocks.filter(({ type }) => type === 'image')).toHaveLength(1);
});

test('files and commands complete, a queued message comes back, and the history is searched', async () => {
  const files = { 'src/cart/total.ts': 'const VAT = 19;', '.claude/commands/ship.md': 'Ship the release now.' };
  const { world, terminal } = await start({ files, env: { EDITOR: 'sed -i.old s/second/third/' } });
  const hold = new Hold();
  world.model.on('Ship the release', [{ text: ['Shipping', hold] }]);

  terminal.type('Read @ctot');
  await terminal.waitFor('▸ src/cart/total.ts');
  await terminal.press('tab', 'enter');
  await until(() => world.model.requests.some(({ body }) => JSON.stringify(body).includes('const VAT = 19')));
  await world.waitForStatus('main', 'idle');

  terminal.type('/shi');
  await terminal.waitFor('▸ /ship');
  await terminal.click('▸ /ship');
  await terminal.press('enter');
  await terminal.waitFor('Shipping');
  await terminal.submit('A second thought');
  await terminal.waitFor('takes back');
  await terminal.press('up');
  await terminal.until(() => terminal.lines()[terminal.cursor.y].includes('❯ A second thought'));
  await terminal.press('ctrl+x', 'ctrl+e');
  await terminal.waitFor('❯ A third thought');
  hold.release();
  await terminal.press('enter');
  const { body } = await world.waitForRequest('A third thought');
  expect(JSON.stringify(body)).not.toContain('A second thought');

  await terminal.press('ctrl+r');
  await terminal.waitFor('Messages sent from this folder');
  await terminal.submit('total');
  await terminal.until(() => terminal.lines()[terminal.cursor.y].includes('❯ Read @src/cart/total.ts'));
});

test('a shell command is read by Claude with the next message, and ends on Esc or with its session', async () => {
  const { world, terminal } = await start({ files: { 'secret.txt': 'swordfish' } });
  const pidIn = async (name) =>
    Number(await until(() => existsSync(join(world.project, name)) && readFileSync(join(world.project, name), 'utf8')));

  await terminal.submit('!echo $((6 * 7)) @secret.txt');
  await terminal.waitFor('42 @secret.txt');
  await world.waitForStatus('main', 'idle');
  expect(world.model.requests).toEqual([]);
  await terminal.submit('What was that?');
  const read = JSON.stringify((await world.waitForRequest('What was that?')).body);
  expect([read.includes('42 @secret.txt'), read.includes('swordfish')]).toEqual([true, false]);

  await terminal.submit('!echo $$ > first; sleep 600');
  const first = await pidIn('first');
  await terminal.hangUp();
  const again = await attach(world);
  await again.waitFor('Running, Esc stops it');
  await again.press('escape');
  await again.waitFor('✕ Stopped');
  expect(identify(first)).toBeUndefined();

  await again.submit('!echo $$ > second; sleep 600');
  const second = await pidIn('second');
  await world.cli('close', 'main');
  expect(identify(second)).toBeUndefined();
});

test('a shell command waits for trust, and a refused message comes back', async () => {
  const world = await createWorld();
  const folder = world.repository('stranger', { 'a.txt': '' });
  const terminal = world.open([folder]);
  await terminal.waitFor('❯');
  await terminal.submit('!touch ran');
  // The question is up from the start, so it does not show that the command has been sent.
  await terminal.waitFor(/Trust this folder\?.*Running, Esc stops it: touch ran/s);
  await world.cli('answer', (await world.json('ls'))[0].id, 'deny');
  await terminal.waitFor('❯ !touch ran');
  expect(existsSync(join(folder, 'ran'))).toBe(false);

  await terminal.press('ctrl+c');
  terminal.paste('x'.repeat(10_000_001));
  await terminal.waitFor('[Pasted 10M characters]');
  await terminal.press('enter');
  await terminal.waitFor('Not sent: The message is over');
  expect(terminal.screen()).toContain('❯ [Pasted 10M characters]');
});

test('messages written over a dead link outlive a killed client, and arrive once', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  await box.cli('new', '--name', 'main');
  const terminal = await attach(local, '--host', 'box');

  box.network.loseAnswers();
  await terminal.submit('Arrived unanswered');
  await box.waitForRequest('Arrived unanswered');
  box.network.cut();
  await terminal.submit('Never left');
  await terminal.waitFor('Kept until box is back: 2 messages');
  process.kill(terminal.pid, 'SIGKILL');
  await terminal.waitForExit();

  box.network.restore();
  await attach(local, '--host', 'box');
  await box.waitForRequest('Never left');
  await box.waitForStatus('main', 'idle');
  const sent = JSON.stringify(box.model.requests.at(-1).body.messages).match(/Arrived unanswered|Never left/g);
  expect(sent).toEqual(['Arrived unanswered', 'Never left']);
});

test("two UIs keep their own drafts, and a closed session's draft goes at the next start", async () => {
  const world = await createWorld();
  for (const name of ['main', 'other']) await world.cli('new', '--name', name);
  const stored = () => {
    const folder = join(world.state, 'client');
    return readdirSync(folder)
      .filter((name) => name.endsWith('.json'))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .join();
  };
  const open = async (name, shown = '❯') => {
    const terminal = world.open(['attach', name], { cols: 80, rows: 24 });
    await terminal.waitFor(shown);
    return terminal;
  };
  const detach = (terminal) => terminal.press('ctrl+b', 'd').then(() => terminal.waitForExit());
  const [one, two] = [await open('main'), await open('main')];
  one.type('first draft');
  two.type('second draft');
  await Promise.all([one.waitFor('first draft'), two.waitFor('second draft')]);
  await detach(one);
  await detach(two);

  const next = await open('main', /(first|second) draft/);
  expect(next.screen()).toContain('Your draft comes back after this message.');
  await detach(next);
  expect(stored()).toMatch(/first draft.*second draft|second draft.*first draft/);
  await world.cli('close', 'main');
  await open('other');
  // Unlike `until`, a poll outlasts a file that goes between the listing and the read.
  await expect.poll(stored).not.toContain('draft');
});

test('in Vim only a second Esc interrupts, and a side question leaves the turn and the conversation alone', async () => {
  const { world, terminal } = await start({ settings: { editorMode: 'vim' } });
  world.model.on('Build it', [{ text: ['Building', new Hold()] }]);
  world.model.on('Which port', ['Port **8080**.']);
  await terminal.submit('Build it');
  await terminal.waitFor('Building');

  terminal.type('/btw Which door');
  await terminal.press('escape');
  await terminal.waitFor('NORMAL');
  await terminal.submit('ciwport');
  await terminal.waitFor('Port 8080.');
  await terminal.press('escape');
  await terminal.waitFor('INSERT');
  await terminal.press('escape');
  await terminal.waitFor('NORMAL');
  expect((await world.session('main')).status).toBe('working');

  await terminal.press('escape');
  await world.waitForStatus('main', 'idle');
  await terminal.submit('iCarry on');
  expect((await world.waitForRequest('Carry on')).text).not.toContain('Which port');

  world.model.on('Which host', [{ error: { status: 400, message: 'Out of order' } }]);
  await terminal.submit('/btw Which host');
  await terminal.waitFor(/✕ Claude gave no answer.*Out of order.*❯ \/btw Which host/s);
});
