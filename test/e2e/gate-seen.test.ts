import { expect, test } from 'vitest';
import { printed, RELEASE, ROLLBACK } from '../gate/samples.ts';
import { bash, createWorld, Hold, tool } from '../support/index.ts';
import { createHost } from '../support/ssh.ts';
import { until } from '../support/until.ts';

const files = { 'release.txt': printed(RELEASE), 'rollback.txt': printed(ROLLBACK) };
const settings = { permissions: { allow: ['Bash'] } };
const waitForFile = (name) => `until [ -e ${name} ]; do sleep 0.05; done`;

async function start() {
  const world = await createWorld({ files, settings });
  await world.cli('new', '--name', 'main', '--permission-mode', 'default');
  const terminal = world.open(['attach', 'main'], { cols: 110, rows: 40 });
  await terminal.waitFor('main');
  const shown = async () => (await world.cli('show', 'main')).stdout;
  const wasRead = (text) =>
    world.model.requests.some((request) => request.tools.length > 0 && request.text.includes(text));
  return { world, terminal, shown, wasRead };
}

/** Leaves the release gate up while Claude is in a turn of its own, which goes on with `steps`. */
async function atGateAndBusy({ world, terminal }, steps) {
  const background = tool('Bash', { command: waitForFile('built'), run_in_background: true });
  world.model.on('Release', [{ tools: [background, bash('cat release.txt')] }, 'Your call.', ...steps]);
  await world.cli('send', 'main', 'Release');
  await terminal.waitFor('Tag and publish');
  world.write({ built: '' });
}

test('what is typed at one gate does not answer the next, and can be sent again', async () => {
  const started = await start();
  const { world, terminal, wasRead } = started;
  const [early, late] = [new Hold(), new Hold()];
  await atGateAndBusy(started, [{ hold: early, tools: [bash('cat rollback.txt')] }, { text: ['It broke', late] }]);
  await early.reached;
  await terminal.submit('before-arming');
  await terminal.waitFor('Queued');
  early.release();
  await late.reached;
  await terminal.submit('after-arming');
  await terminal.waitFor(/after-arming.*\n.*! Not sent/);
  terminal.type('begun-');
  await terminal.waitFor('❯ begun-');
  late.release();
  await terminal.waitFor('"after-arming" was not sent, because the question changed');
  await terminal.submit('earlier');
  await terminal.waitFor(/before-arming[\s│]+! Not sent.*begun-earlier[\s│]+! Not sent.*Restore the last release/s);
  expect((await world.session('main')).status).toBe('waiting');
  expect(['before-arming', 'after-arming', 'begun-earlier'].filter(wasRead)).toEqual([]);

  await terminal.click('send again');
  await terminal.waitFor(/\? Roll back\?.*\n.*❯ begun-earlier/);
  await world.waitForRequest('begun-earlier');
});

test('a script’s message joins a turn with no gate, and comes back from one that ends at a gate', async () => {
  const { world, shown, wasRead } = await start();
  const steps = (command) => [{ tools: [bash(command)] }, 'Done.'];
  world.model.on('Build', steps(waitForFile('first')));
  world.model.on('Release', steps(`${waitForFile('second')}; cat release.txt`));
  await world.cli('send', 'main', 'Build');
  await until(async () => (await shown()).includes('-e first'));
  await world.cli('send', 'main', 'joins-it');
  world.write({ first: '' });
  expect((await world.waitForRequest('joins-it')).text).not.toContain('Done.');
  await world.waitForStatus('main', 'idle');

  await world.cli('send', 'main', 'Release');
  await until(async () => (await shown()).includes('-e second'));
  await world.cli('send', 'main', 'typed-ahead');
  const waited = world.tryCli('send', 'main', 'waited-for', '--wait');
  await until(async () => (await shown()).includes('waited-for'));
  world.write({ second: '' });
  expect(await waited).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Not sent') });
  await world.waitForStatus('main', 'waiting');
  expect(['typed-ahead', 'waited-for'].filter(wasRead)).toEqual([]);
  await world.cli('kill-server');
  expect(await shown()).toMatch(/typed-ahead\s+\(not sent.*Tag and publish/is);
});

test('a clicked answer that a typed one overtakes says so', async () => {
  const started = await start();
  const { world, terminal } = started;
  const hold = new Hold();
  await atGateAndBusy(started, [{ text: ['Built', hold] }]);
  await hold.reached;
  await terminal.submit('Wait for QA');
  await terminal.waitFor('Queued');
  await world.cli('answer', 'main', 'yes');
  hold.release();
  await terminal.waitFor('The queued answer "yes" was not sent, because a message answered');
  await world.waitForRequest('Wait for QA');
});

test('a message that waited for a link, and outlived its client, does not answer the gate that came meanwhile', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box', { files, settings });
  box.model.on('Release', [{ tools: [bash('cat release.txt')] }, 'Your call.']);
  box.model.on(/^show$/m, [{ tools: [bash('cat rollback.txt')] }, 'It broke.']);
  await box.cli('new', '--name', 'main', '--permission-mode', 'default', 'Release');
  const attach = () => local.open(['attach', 'main', '--host', 'box'], { cols: 110, rows: 40 });
  const terminal = attach();
  await terminal.waitFor('Tag and publish');
  box.network.cut();
  await terminal.submit('yes');
  await terminal.waitFor('Kept until box is back');
  process.kill(terminal.pid, 'SIGKILL');
  await terminal.waitForExit();
  await box.cli('answer', 'main', 'show');
  await until(async () => (await box.cli('show', 'main')).stdout.includes('Restore the last release'));

  box.network.restore();
  await attach().waitFor(/❯ yes[\s│]+! Not sent.*Restore the last release/s);
  expect(box.model.requests.filter(({ latest }) => /^yes$/m.test(latest))).toEqual([]);
});
