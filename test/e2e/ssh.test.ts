import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DEFAULT_CONFIG } from '../../src/config/config.ts';
import { openLink, whenUp } from '../../src/link/open.ts';
import { startFakeServer } from '../link/fake-server.ts';
import { bash, createWorld } from '../support/index.ts';
import { createHost } from '../support/ssh.ts';

function linkTo(world, host, options = {}) {
  const link = openLink(host, { config: DEFAULT_CONFIG, env: world.env, persistent: true, ...options });
  onTestFinished(() => link.close());
  return link;
}

test("commands run on a host, in that host's own environment, whatever its login prints", async () => {
  const local = await createWorld({ env: { WHERE: 'here', LOCAL_SECRET: 'hunter2' } });
  const jump = await createHost(local, 'jump');
  const box = await createHost(local, 'box', {
    env: { WHERE: 'there' },
    sshConfig:
      'ProxyJump jump\nRequestTTY force\nRemoteCommand exec tmux\nSessionType none\nStdinNull yes\nForkAfterAuthentication yes',
  });
  const folder = box.repository('-my $(touch pwned) app');
  box.model.on('Look', [{ tools: [bash('env > seen')] }, 'Looked.']);
  const onBox = (...args) => local.tryCli('--host', 'box', ...args);

  expect(await onBox('kill-server')).toMatchObject({ exitCode: 0, stdout: 'No server is running.' });
  await onBox('new', '--name', 'far', '--cwd', '-my $(touch pwned) app', '--trust', '--permission-mode', 'default');
  expect(await onBox('send', 'far', 'Look', '--wait')).toMatchObject({ exitCode: 3 });
  await onBox('answer', 'far', 'allow');
  expect(await onBox('wait', 'far')).toMatchObject({ exitCode: 0, stderr: '' });

  const seen = readFileSync(join(folder, 'seen'), 'utf8');
  expect(seen).toContain('WHERE=there');
  expect(seen).not.toContain('hunter2');
  expect(existsSync(join(box.home, 'pwned'))).toBe(false);
  expect(JSON.parse((await onBox('ls', '--json')).stdout)).toMatchObject([{ name: 'far', cwd: folder }]);
  expect(local.serverPid()).toBeUndefined();
  expect(jump.network.connections).toBe(box.network.connections);

  expect(await onBox('kill-server')).toMatchObject({ exitCode: 0, stdout: '' });
  expect(box.serverPid()).toBeUndefined();
});

test('each way of not getting there has its own message', async () => {
  const local = await createWorld({ config: { hosts: [{ host: 'bare', command: '/nowhere/mullion' }] } });
  const [, gone, locked, moved] = [
    await createHost(local, 'bare'),
    await createHost(local, 'gone'),
    await createHost(local, 'locked'),
    await createHost(local, 'moved'),
  ];
  gone.network.close();
  rmSync(join(locked.sshFolder, 'user'));
  moved.write({ '../../ssh/known_hosts': `moved ${readFileSync(join(gone.sshFolder, 'host.pub'))}` });
  const errorOf = async (host, options = {}) => {
    const { exitCode, stderr } = await local.tryCli('ls', `--host=${host}`, options);
    expect(exitCode).toBe(1);
    return stderr;
  };

  expect(await errorOf('bare')).toMatch(/Can't run mullion on bare \(.*not found\)\. Install it there/);
  expect(await errorOf('gone')).toMatch(/Can't reach gone: .*Connection refused/);
  expect(await errorOf('locked')).toMatch(/Can't log in to locked: .*Permission denied/);
  expect(await errorOf('moved')).toContain('The host key of moved has changed.');
  expect(await errorOf('-V')).toContain('is not an SSH destination');
  expect(await errorOf('bare', { env: { PATH: local.home } })).toContain('Is OpenSSH installed?');
  expect(await errorOf('bare', { env: { MULLION_SESSION: 'id' } })).toContain('from inside a Mullion session');
});

test('a host with another version says which side to upgrade, and its server can still be ended', async () => {
  const local = await createWorld({ config: { hosts: [{ host: 'box', command: 'node shop/old-bridge.cjs' }] } });
  const box = await createHost(local, 'box');
  // As in 0.1.0, it writes no packets.
  box.write({
    'old-bridge.cjs': `process.stdout.write('\\nmullion-bridge-ready\\n');
      const socket = require('node:net').connect(${JSON.stringify(join(box.state, 'server.sock'))});
      process.stdin.pipe(socket).on('close', () => process.stdin.destroy()).pipe(process.stdout);`,
  });
  await startFakeServer(box.state, { greeting: { protocol: 1, version: '0.1.0' } });
  const { stderr } = await local.tryCli('ls', '--host', 'box');
  expect(stderr).toMatch(/box runs Mullion 0\.1\.0 \(protocol 1\), and this is .* Upgrade Mullion there\.$/);
  expect(await local.json('kill-server', '--host', 'box')).toEqual({ ended: true });
});

test('a command lets ssh ask on the terminal', async () => {
  const local = await createWorld();
  await createHost(local, 'box', { known: false, passphrase: 'sesame' });
  const terminal = local.open(['ls', '--host', 'box']);
  await terminal.waitFor('continue connecting');
  terminal.type('yes\r');
  await terminal.waitFor('passphrase');
  terminal.type('sesame\r');
  await terminal.waitFor('No sessions.');
  expect(terminal.screen()).not.toContain('sesame');
});

test("a link hands ssh's questions over, and after a cancelled login waits to be retried", async () => {
  const local = await createWorld();
  await createHost(local, 'box', { known: false, passphrase: '-sesame' });
  const answers = ['yes', undefined, '-sesame'];
  const asked = [];
  const link = linkTo(local, 'box', {
    ask: async (prompt, { secret }) => {
      asked.push([/authenticity|passphrase/.exec(prompt)[0], secret]);
      return answers.shift();
    },
  });

  await expect(whenUp(link)).rejects.toThrow('The login to box was cancelled.');
  expect(link.status.needsUser).toBe(true);
  link.retry();
  await whenUp(link);
  expect(asked).toEqual([
    ['authenticity', false],
    ['passphrase', true],
    ['passphrase', true],
  ]);
});

test('a link that goes silent is noticed, a call in flight is given up, and retried ones run in order', async () => {
  const local = await createWorld();
  // The master outlives the link's own ssh, and is as stuck as that was.
  const sshConfig = `ControlMaster auto\nControlPersist 60\nControlPath ${local.root}/master`;
  const box = await createHost(local, 'box', { sshConfig });
  await local.cli('ls', '--host', 'box');
  const link = linkTo(local, 'box');
  await whenUp(link);
  expect(box.network.connections).toBe(1);

  box.network.loseAnswers();
  const cutAt = Date.now();
  const created = link.call('create', { cwd: 'shop', trust: 'require' }).catch(({ message }) => message);
  await new Promise((resolve) => link.onStatus(resolve));
  box.network.restore();
  expect(link.status).toMatchObject({ state: 'down', reason: 'No answer for 5 seconds.', needsUser: false });
  expect(Date.now() - cutAt).toBeLessThan(10_000);
  const kept = ['first', 'second'].map((value) => link.call('setClientData', { key: 'note', value }));

  expect(await created).toContain('The link to box broke before the answer came.');
  await Promise.all(kept);
  expect(await box.json('ls')).toHaveLength(1);
  expect(await link.call('getClientData', { key: 'note' })).toBe('second');
});

test('an upload that takes longer than a silence may is not taken for one', async () => {
  const local = await createWorld();
  const box = await createHost(local, 'box');
  const link = linkTo(local, 'box');
  await whenUp(link);
  box.network.uploadRate = 100_000;

  await link.call('setClientData', { key: 'draft', value: randomUUID().repeat(25_000) });
  expect(box.network.connections).toBe(1);
});
