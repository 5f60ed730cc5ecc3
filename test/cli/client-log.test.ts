import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientLogOutput } from '../../src/cli/client-log.ts';
import { MAX_LOG_BYTES } from '../../src/link/start-server.ts';
import { createWorld } from '../support/index.ts';

test('the first line makes a private file, and secrets are masked', async () => {
  const state = join((await createWorld()).root, 'new');
  const write = clientLogOutput({ MULLION_HOME: state, GITHUB_TOKEN: 'a-long-enough-token' });
  expect(existsSync(state)).toBe(false);
  write('Sent a-long-enough-token and sk-ant-0123456789\n');
  const file = join(state, 'client.log');
  expect(readFileSync(file, 'utf8')).toBe('Sent [GITHUB_TOKEN] and [secret]\n');
  expect([state, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test('clients append to one log, which is emptied when it outgrows its limit', async () => {
  const { root } = await createWorld();
  const file = join(root, 'client.log');
  const [one, other] = [clientLogOutput({ MULLION_HOME: root }), clientLogOutput({ MULLION_HOME: root })];
  one('a\n');
  other('b\n');
  expect(readFileSync(file, 'utf8')).toBe('a\nb\n');
  truncateSync(file, MAX_LOG_BYTES + 1);
  other('c\n');
  one('d\n');
  expect(readFileSync(file, 'utf8')).toBe('c\nd\n');
});

test('a log that can’t be written is no error', async () => {
  const state = join((await createWorld()).root, 'file');
  writeFileSync(state, '');
  expect(() => clientLogOutput({ MULLION_HOME: state })('a\n')).not.toThrow();
});
