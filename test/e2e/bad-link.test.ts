import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { openLink, whenUp } from '../../src/link/open.ts';
import { RETRIED_METHODS } from '../../src/server/contract.ts';
import { methods } from '../../src/server/rpc/methods/index.ts';
import { bash, createWorld, Hold } from '../support/index.ts';
import { createHost } from '../support/ssh.ts';
import { until } from '../support/until.ts';

const WIDE = { cols: 140, rows: 30 };

async function linkTo(world, host, persistent) {
  const link = openLink(host, { config: DEFAULT_CONFIG, env: world.env, persistent });
  onTestFinished(() => link.close());
  await whenUp(link);
  return link;
}

test("the only writes that are retried are a message, the client's own data and a wait", () => {
  const writes = [...RETRIED_METHODS].filter((name) => methods[name].access !== 'read');
  expect(writes.join(' ')).toBe(
    'send claimDrafts saveDrafts saveDraftTexts discardOrphanedDrafts setClientData saveLayout awaitHandoff',
  );
});

test('an answer, an Esc and a review are given up, both before and after the link is known to be down', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  box.model.on('Tidy', [{ tools: [bash('rm a.txt')] }, 'Left alone.']);
  await box.cli('new', '--name', 'far', '--permission-mode', 'default', 'Tidy');
  const terminal = local.open(['attach', 'far', '--host', 'box'], WIDE);
  await terminal.waitFor(/rm a\.txt.*Tab/s);

  box.network.cut();
  await terminal.answer('tab', 'y');
  await terminal.press('escape', 'ctrl+b', 'v');
  await terminal.waitFor('The link to box broke before the answer came.');
  for (const keys of [['tab', 'y'], ['escape'], ['ctrl+b', 'v']]) {
    await terminal.press('ctrl+l');
    await terminal.waitForGone(/nothing was done|broke before/);
    await terminal.answer(...keys);
    await terminal.waitFor('Not connected to box, so nothing was done.');
  }

  box.network.restore();
  await terminal.waitForGone('offline');
  await terminal.answer('tab', 'n');
  await terminal.waitFor('Why not?');
  terminal.type('Keep it');
  await terminal.waitFor('Keep it');
  await terminal.answer('enter');
  await terminal.waitFor('Left alone.');
  expect(existsSync(join(box.project, 'a.txt'))).toBe(true);
  expect(terminal.raw).not.toContain('Nothing has changed');
});

test('a request that the network delivers after its client gave up is refused', async () => {
  const local = await createWorld();
  // A shared connection outlives the link's own ssh, and still delivers what that one sent.
  const sshConfig = `ControlMaster auto\nControlPersist 60\nControlPath ${local.root}/master`;
  const box = await createHost(local, 'box', { sshConfig });
  const { id } = await box.json('new', '--name', 'far');
  const link = await linkTo(local, 'box', false);
  const deliver = box.network.stall();
  const calls = [
    link.call('rename', { session: id, name: 'late' }),
    link.call('setClientData', { key: 'arrived', value: true }),
  ];
  await expect(Promise.all(calls)).rejects.toThrow('No answer');

  const onBox = await linkTo(box, '', false);
  deliver();
  await until(() => onBox.call('getClientData', { key: 'arrived' }));
  expect(await box.json('ls')).toMatchObject([{ name: 'far' }]);
});

test('a host that answers late does not take the keyboard from a pane in use', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  await Promise.all([local.cli('new', '--name', 'near'), box.cli('new', '--name', 'far')]);
  const first = local.open(['attach', 'near'], WIDE);
  await first.waitFor('❯');
  await first.press('ctrl+b', 'd');
  await first.waitForExit();

  box.network.cut();
  const terminal = local.open(['attach', 'far', '--host', 'box'], WIDE);
  await terminal.waitFor('❯');
  terminal.type('half a');
  await terminal.waitFor('❯ half a');
  box.network.restore();
  await terminal.waitFor('Connected to box. ^B w');
  terminal.type(' thought');
  await terminal.waitFor('❯ half a thought');
});

test('a running shell command is not run again on the next server', async () => {
  const world = await createWorld();
  world.model.on('Still there', ['Yes, here.']);
  await world.cli('new', '--name', 'main');
  const terminal = world.open(['attach', 'main'], WIDE);
  await terminal.waitFor('❯');
  await terminal.submit('!echo ran >> runs; until [ -e go ]; do sleep 0.1; done; echo Ended $((6 * 7))');
  const runs = () => readFileSync(join(world.project, 'runs'), { encoding: 'utf8', flag: 'a+' });
  await until(runs);

  await world.killServer();
  world.write({ go: '' });
  await terminal.waitFor('Ended 42');
  await terminal.submit('Still there?');
  await terminal.waitFor('Yes, here.');
  expect(runs()).toBe('ran\n');
});

test("a start-up file's background job can print all the time, and can't hold the link open", async () => {
  const local = await createWorld();
  const chatter = `while [ -d "$HOME" ]; do printf 'hi'; printf 'Content-Length: 3\\r\\n\\r\\n'; sleep 0.002; done 2>/dev/null &`;
  const box = await createHost(local, 'box', { startUp: chatter });
  const link = await linkTo(local, 'box', true);
  const value = 'é漢 text '.repeat(500_000);
  await link.call('setClientData', { key: 'large', value });
  for (let round = 0; round < 3; round++)
    expect((await link.call('getClientData', { key: 'large' })) === value).toBe(true);
  expect(box.network.connections).toBe(1);

  const broken = new Promise((resolve) => link.onStatus(resolve));
  await box.killServer();
  expect(await broken).toMatchObject({ reason: 'The connection was lost.' });
});

test('an Esc that a stall held back does not stop a later turn', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  const [first, second] = [new Hold(), new Hold()];
  box.model.on('First', [{ text: ['One', first, ' done.'] }]);
  box.model.on('Second', [{ text: ['Two', second, ' done.'] }]);
  await box.cli('new', '--name', 'far', 'First');
  const terminal = local.open(['attach', 'far', '--host', 'box'], WIDE);
  await terminal.waitFor('One');
  const onBox = await linkTo(box, '', false);
  const { id } = await box.session('far');

  const deliver = box.network.stall();
  // The rename follows the Esc over the link, and so shows when that has arrived.
  await terminal.press('escape');
  await terminal.submit('/rename arrived');
  terminal.type('typed');
  await terminal.waitFor('❯ typed');
  first.release();
  await until(async () => (await onBox.call('find', { name: 'far' })).finishedAt);
  await onBox.call('send', { session: id, id: randomUUID(), text: 'Second' });
  await second.reached;
  deliver();
  await until(() => onBox.call('find', { name: 'arrived' }).catch(() => undefined));
  second.release();
  await box.waitForStatus('arrived', 'idle');
  const { stdout } = await box.cli('show', 'arrived');
  expect([stdout.includes('Two done.'), stdout.includes('Interrupted')]).toEqual([true, false]);
});
