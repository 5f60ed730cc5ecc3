import { once } from 'node:events';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createWorld, Hold, until } from '../support/index.ts';
import { occurrences } from './support/server.ts';

test('a full disk refuses a message and keeps the draft, and what Claude said meanwhile is saved later', async () => {
  const world = await createWorld();
  const disk = await mountSmallDisk(world);
  await disk.cli('new', '--name', 'main');
  await disk.cli('send', 'main', 'Before', '--wait');
  const terminal = disk.open('attach', 'main');
  await terminal.waitFor('Noted.');
  const hold = new Hold();
  world.model.on('Think', [{ hold, text: `${'Thought. '.repeat(1000)}\n\nThe end.` }]);
  await disk.cli('send', 'main', 'Think');
  await hold.reached;

  const filler = join(disk.path, 'filler');
  expect(() => writeFileSync(filler, Buffer.alloc(2 ** 21))).toThrow('ENOSPC');
  hold.release();
  await terminal.waitFor('held in memory');
  await expectRefusals(disk, terminal, 'no space left on device');

  rmSync(filler);
  await expectDelivery(world, disk, terminal);
  expect(occurrences((await disk.cli('show', 'main')).stdout, 'The end.')).toBe(1);

  await disk.cli('kill-server');
  expect(() => writeFileSync(filler, Buffer.alloc(2 ** 21))).toThrow('ENOSPC');
  expect((await disk.cli('show', 'main')).stdout).toContain('My draft');
});

test('a read-only store refuses a message and keeps the draft', async () => {
  const world = await createWorld();
  // Root may write anywhere, unless it gives that up.
  const mullion = through(world, process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env']);
  await mullion.cli('new', '--name', 'main');
  const terminal = mullion.open('attach', 'main');
  await terminal.waitFor('main');
  // Not the socket, which has to be writable to be reached. Other files are replaced by way of their folders.
  const names = readdirSync(world.state, { recursive: true }).filter((name) => /^[^.]+(\.jsonl)?$/.test(name));
  const chmod = (...args) => world.run('chmod', args, { cwd: world.state });
  await chmod('u-w', '.', ...names);
  await expectRefusals(mullion, terminal, 'permission denied');
  // By name: a walk would trip over a temporary file that the server renames.
  await chmod('u+w', '.', ...names);
  await expectDelivery(world, mullion, terminal);

  await mullion.cli('kill-server');
  await until(() => !world.serverPid());
  await chmod('-R', 'u-w', '.');
  expect(await mullion.tryCli('ls')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringMatching(/keep state in.*denied/),
  });
  await chmod('-R', 'u+w', '.');
});

async function expectRefusals(mullion, terminal, reason) {
  for (const args of [['send', 'main', 'Refused'], ['new']])
    expect(await mullion.tryCli(...args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(`^mullion: Mullion can’t write to its store: .*${reason}`),
    });
  await terminal.submit('My draft');
  await terminal.waitFor(/Not sent: Mullion can’t write.*❯ My draft/s);
}

/** Once the store can be written again, Enter sends the draft, and a restart finds nothing damaged. */
async function expectDelivery(world, mullion, terminal) {
  await terminal.press('enter');
  expect((await world.waitForRequest('My draft')).text).not.toContain('Refused');
  await mullion.cli('wait', 'main');
  await mullion.cli('kill-server');
  await terminal.waitForExit();
  const { stdout, stderr } = await mullion.cli('show', 'main');
  expect([occurrences(stdout, 'My draft'), stderr]).toEqual([1, '']);
  expect(JSON.parse((await mullion.cli('ls', '--json')).stdout)).toHaveLength(1);
}

/** Puts the store on a disk of 1 MB, in a mount namespace of its own, which needs no privileges. */
async function mountSmallDisk(world) {
  const script = 'mkdir "$0" && mount -t tmpfs -o size=1m tmpfs "$0" && echo && exec sleep 900';
  const holder = world.run('unshare', ['-rm', 'sh', '-c', script, world.state], { reject: false });
  await Promise.race([once(holder.stdout, 'data'), holder.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
  const enter = ['nsenter', '-t', `${holder.pid}`, '-U', '-m', '--preserve-credentials', 'env', '-C', world.project];
  const path = `/proc/${holder.pid}/root${world.state}`;
  onTestFinished(() => void world.adopt(world.serverPid(path)));
  return { ...through(world, enter), path };
}

/** Runs `mullion` by way of another command. */
const through = (world, [file, ...prefix]) => ({
  cli: (...args) => world.run(file, [...prefix, 'mullion', ...args]),
  tryCli: (...args) => world.run(file, [...prefix, 'mullion', ...args], { reject: false }),
  open: (...args) => world.openProgram(file, [...prefix, 'mullion', ...args], { cols: 120, rows: 30 }),
});
