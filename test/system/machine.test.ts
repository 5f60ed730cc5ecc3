import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { claimStore, storeWithoutId } from '../../src/system/machine.ts';
import { bootId } from '../../src/system/processes.ts';
import { scratchFolder } from '../support/scratch.ts';
import { until } from '../support/until.ts';

/** Stores as 0.1.0 left them, the last used last. One whose name ends in `empty` has no session. */
function storesNamed(...names) {
  const parent = scratchFolder();
  for (const [time, name] of names.entries()) {
    mkdirSync(join(parent, name, 'journals', name.endsWith('empty') ? '' : 's1'), { recursive: true });
    writeFileSync(join(parent, name, 'state.json'), '{}');
    utimesSync(join(parent, name, 'state.json'), time + 1, time + 1);
  }
  return { parent, storeOf: (host) => basename(storeWithoutId(parent, host)) };
}

test.each([
  ['the first host name names the store', [], 'one', 'one'],
  ['a new host name finds the store last used', ['old', 'later'], 'new', 'later'],
  ['a host name keeps a store that has its sessions', ['one', 'other'], 'one', 'one'],
  ['an empty store made under the new name hides nothing', ['old', 'new-empty'], 'new-empty', 'old'],
  ['a new container finds the last one’s', ['0123456789ab'], 'ba9876543210', '0123456789ab'],
  ['the stores of machines with ids are left to them', ['0123456789ab', 'mac'], 'new', 'new'],
])('with no machine id, %s', (_, names, host, expected) => {
  expect(storesNamed(...names).storeOf(host)).toBe(expected);
});

test('a container leaves alone the store of a host that has an id', () => {
  const { parent, storeOf } = storesNamed('0123456789ab');
  claimStore(join(parent, '0123456789ab'), true);
  expect(storeOf('ba9876543210')).toBe('ba9876543210');
});

test.each([
  ['another machine’s lock is left alone', 'zzzzzzzz', 'new', 'new'],
  ['a lock from this boot is taken over', bootId(), 'new', 'other'],
  ['a lock from before a reboot stays its own host’s', 'zzzzzzzz', 'other', 'other'],
])('a store of 0.1.0 with %s', (_, boot, host, expected) => {
  const { parent, storeOf } = storesNamed('other');
  mkdirSync(join(parent, 'other', 'server.lock'));
  writeFileSync(join(parent, 'other', 'server.lock', `4242-1000_${boot}`), '');
  expect(storeOf(host)).toBe(expected);
});

test('a store is taken over only once the server on another machine has gone', async () => {
  const { parent, storeOf } = storesNamed('other');
  const claim = join(parent, 'other', 'machine.json');
  const beat = `setInterval(() => {
    fs.writeFileSync(process.argv[1] + '.new', JSON.stringify({ system: 'elsewhere', heartbeat: Date.now() }));
    fs.renameSync(process.argv[1] + '.new', process.argv[1]);
  }, 50)`;
  const server = spawn(process.execPath, ['-e', beat, claim], { env: {} });
  onTestFinished(() => void server.kill());
  await until(() => existsSync(claim));
  expect(storeOf('new')).toBe('new');
  server.kill();
  await until(() => server.signalCode);
  expect(storeOf('new')).toBe('other');
});
